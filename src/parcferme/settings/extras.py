"""What to say when an optional package is missing."""


def needs_extra(feature: str, extra: str) -> str:
    return (
        f'{feature} needs the {extra} extra. Run pip install "parcferme[{extra}]" in the environment that has'
        f' parcferme, or pip install ".[{extra}]" in a clone.'
    )
