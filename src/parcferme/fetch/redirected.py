"""The error for a failure after a redirect. It is here so that catching it does not import aiohttp."""

from dataclasses import replace

from parcferme.model.problem import StageFailed


class FailedAfterRedirect(StageFailed):
    """A transfer failed at `url`, which is not the address that it began with."""

    def __init__(self, failure: StageFailed, url: str) -> None:
        observed = [f"The address redirects to {url}.", *failure.problem.observed]
        super().__init__(replace(failure.problem, observed=observed), failure.capture)
        self.url = url
