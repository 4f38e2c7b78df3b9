"""A result directory's name includes its step's version, so one name must always have the same values."""

import json
from typing import NamedTuple

import pytest

from gardenpath.jobs import job
from gardenpath.jobs.steps import build_cache_key, unwrap_step
from gardenpath.measures import MEASURE_NAMES
from gardenpath.measures.registry import load_measure
from pipeline.step_outputs import RECORDED_OUTPUTS_PATH, run_steps

DEFAULT_TOLERANCE = 0.002
# A probe's accuracy is over a few dozen words, so a rounding error can change it by a few percentage points.
TABLE_TOLERANCES = {"probe_fits": 0.05}


class StepRun(NamedTuple):
    outputs: dict
    executed_steps: set


@pytest.fixture(scope="module")
def step_run(tmp_path_factory):
    executed_steps = set()

    def record_step(step):
        executed_steps.add(unwrap_step(step))
        return build_cache_key(step)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(job, "build_cache_key", record_step)
        return StepRun(run_steps(tmp_path_factory.mktemp("steps")), executed_steps)


def test_every_step_version_is_recorded(step_run):
    message = "note in the changelog that results are recomputed, and run tests/pipeline/step_outputs.py"
    assert step_run.outputs.keys() == json.loads(RECORDED_OUTPUTS_PATH.read_text()).keys(), message


def test_step_outputs_match_the_values_recorded_for_their_version(step_run):
    for directory_name, expected in json.loads(RECORDED_OUTPUTS_PATH.read_text()).items():
        message = f"the values in {directory_name} have changed: increment the version of their step"
        actual = step_run.outputs.get(directory_name, expected)
        assert actual.keys() == expected.keys(), message
        for column, values in expected.items():
            tolerance = TABLE_TOLERANCES.get(column.partition(".")[0], DEFAULT_TOLERANCE)
            assert actual[column] == pytest.approx(values, abs=tolerance), f"{message} ({column})"


def test_executed_steps_equal_declared_steps(step_run):
    declared_steps = {step for name in MEASURE_NAMES for step in load_measure(name).steps}
    built_in_steps = {
        step for step in step_run.executed_steps if step.__module__ != "gardenpath.measures.plugins"
    }
    # A step with a custom loader has the version of the step that it wraps.
    assert built_in_steps == {step for step in declared_steps if step.loader is None}
