"""The tutorial's own commands, with simulated readers in place of the user's results file."""

import csv
import shutil
from pathlib import Path

import pytest

from report.page_text import extract_page_text
from simulated_readers import PLANTED_INTERACTION_MS, PLANTED_MS, simulate_pcibex

ITEMS = Path(__file__).parents[2] / "docs" / "tutorial" / "items.csv"


def simulate_results():
    rows = list(csv.DictReader(ITEMS.read_text().splitlines()))
    items = [
        row | {"critical_word": row["sentence"].split().index(row["critical_word"]) + 1}
        for row in rows
        if row["condition"] != "filler"
    ]
    return simulate_pcibex(
        items, 32, fillers=[row["sentence"] for row in rows if row["condition"] == "filler"]
    )


def test_tutorial_recovers_the_simulated_interaction(shell):
    start, *steps = shell.read_code_blocks("tutorial.md")
    shell.run(start)
    shell.use_one_small_model()
    shutil.copy(ITEMS, shell.directory)
    (shell.directory / "results.csv").write_text(simulate_results())
    outputs = {step: shell.run(step.replace("power ", "power --simulations 200 ")) for step in steps}

    def get_output(command_text):
        (step_output,) = [text for step, text in outputs.items() if command_text in step]
        return step_output

    def read_rows(relation):
        return list(csv.DictReader(get_output(f"FROM {relation}").splitlines()))

    (documented_output,) = shell.read_code_blocks("tutorial.md", "text")
    assert get_output("add items.csv").startswith(documented_output)
    assert "warning" not in get_output("add items.csv") + get_output("add results.csv")

    expected = {row["contrast"]: float(row["ci_low"]) for row in read_rows("predictor_contrasts")}
    assert expected["ambiguity: ambiguous - unambiguous"] > 0
    assert (shell.directory / "norms.xlsx").exists()
    assert {row["kind"] for row in read_rows("reading_exclusions")} == {"experimental", "filler", "practice"}

    small_sample_power, large_sample_power = (
        float(row["power"]) for row in csv.DictReader(get_output("gardenpath power").splitlines())
    )
    assert 0.05 < small_sample_power < large_sample_power < 1
    assert "4 lists of 28 trials" in get_output("gardenpath export")
    assert read_rows("reading_effects") and "32 participants" in get_output("write_up/pilot.txt")

    contrasts = read_rows("reading_contrasts")
    (interaction,) = [row for row in contrasts if row["kind"] == "interaction"]
    assert float(interaction["ci_low"]) < PLANTED_INTERACTION_MS < float(interaction["ci_high"])
    assert float(interaction["p_value"]) < 0.001
    simple = {row["contrast"]: float(row["estimate"]) for row in contrasts}
    for construction, condition in [("NP/S", "nps_ambiguous"), ("NP/Z", "npz_ambiguous")]:
        estimate = simple[f"ambiguity: ambiguous - unambiguous | construction = {construction}"]
        assert estimate == pytest.approx(PLANTED_MS[condition], abs=15)
    assert {row["calibrated_on"] for row in read_rows("predicted_effects")} == {"pilot"}

    report = extract_page_text(shell.directory / "results" / "report.html")
    assert "pilot" in report and "SIMULATED" not in report
