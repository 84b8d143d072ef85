"""A real Dask cluster, of two processes on this machine."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import psutil
import pytest

import moabridge as mb
from tests.experiments.test_running import is_running, wait_until, workers_of

distributed = pytest.importorskip("distributed")


def test_a_cluster_that_loses_a_worker_gives_the_local_results(tmp_path):
    X = np.random.default_rng(1).normal(size=(2000, 3))
    streams = {
        "arrays": mb.Stream.from_arrays(X, (X[:, 0] > 1).astype(int)).shuffle(),
        "sea": mb.generate("generators.SEAGenerator", 2000),
    }
    experiment = mb.Experiment(
        streams, detectors=[None, "DDM"], oversamplers=[None, "SAW chunk_size=300"], repeats=3
    )
    out = tmp_path / "out"
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            local_directory=tmp_path / "dask",
        ) as cluster,
        ThreadPoolExecutor() as threads,
    ):
        running = threads.submit(experiment.run, out, cluster=cluster)
        victim = psutil.Process(next(iter(cluster.workers.values())).pid)
        wait_until(lambda: running.done() or (any(out.glob("cells/*.json")) and workers_of(victim)))
        (its_jvm,) = workers_of(victim)
        victim.kill()
        assert len(list(out.glob("cells/*.json"))) < len(experiment)
        there = running.result(timeout=300)
    wait_until(lambda: not is_running(its_jvm))
    here = experiment.run(tmp_path / "here", jobs=1)
    assert there.ok
    tables = (results.table.drop(columns="seconds") for results in (there, here))
    pd.testing.assert_frame_equal(*tables, check_exact=True)
