"""Our calls use one BLAS thread, and leave the caller's count as it was."""

from threadpoolctl import threadpool_info, threadpool_limits

from parcferme.api.blas import one_blas_thread


def counts():
    return {pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]}


def test_calls_that_overlap_give_the_count_back():
    with threadpool_limits(2, "blas"):
        before, first, second = counts(), one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        during = counts()
        first.__exit__(None, None, None)
        second.__exit__(None, None, None)
        assert (during, counts()) == ({1}, before)
