import json
import shutil
from itertools import pairwise
from pathlib import Path

import pytest

import parcferme as library
from tests.support.command import parcferme
from tests.support.pages import article, numbered
from tests.support.servers import Cluster
from tests.support.site import Site


@pytest.fixture
def cluster(s3):
    with Cluster() as running:
        yield running


@pytest.fixture
def shared(cluster, postgres, s3):
    return "--cluster", cluster.address, "--store", postgres.new_database(), "--blobs", s3.new_prefix()


def test_a_cluster_gives_the_sheets_of_a_local_run_and_can_replay_them(shared, site):
    Path("rows.jsonl").write_text("".join(json.dumps({"id": n, "html": numbered(n)}) + "\n" for n in range(30)))
    Path("page.html").write_text(article())
    inputs = ("rows.jsonl", "page.html", site.serve("/f1/story", numbered(99)), site.serve("/gone", status=404))
    flags = ("--allow-private", "--delay", "0")
    remote, local = parcferme("run", *inputs, *flags, *shared), parcferme("run", *inputs, *flags)
    assert remote.code == 3, remote.err
    assert "33 admitted = 32 OK + 0 suspect + 1 failed + 0 waiting" in remote.err
    assert "canary passed" in remote.err
    assert {each.id: each.sheet for each in remote.records} == {each.id: each.sheet for each in local.records}
    assert "0 changed" in parcferme("replay", *shared).err
    assert parcferme("verify", *shared[2:4]).code == 0
    assert "s3cret" not in remote.err


def test_pacing_holds_across_workers(shared, site):
    """Two hosts, which may be on different workers, both lead to the one that is watched."""
    with Site("localhost") as other:
        urls = [site.serve(f"/a{n}", numbered(n)) for n in range(3)]
        for n in range(3):
            urls.append(other.serve(f"/b{n}", status=302, headers={"Location": site.serve(f"/b{n}", numbered(n))}))
        assert parcferme("run", *urls, "--allow-private", "--delay", "0.6", *shared).code == 0
    times = sorted(hit.at for hit in site.hits)
    assert min(later - earlier for earlier, later in pairwise(times)) > 0.4


def test_a_worker_with_other_weights_is_refused_by_name():
    other = Path(shutil.copytree(Path(library.__file__).parent, "other/parcferme")).absolute()
    with next(other.rglob("body.npz")).open("ab") as weights:
        weights.write(b"retrained")
    Path("page.html").write_text(article())
    with Cluster(workers=0) as cluster:
        cluster.add_worker("stale-one", PYTHONPATH=str(other.parent))
        ran = parcferme("run", "page.html", "--cluster", cluster.address)
    assert (ran.code, ran.records) == (1, [])
    assert "stale-one" in ran.err
    assert "weights body is" in ran.err
