import pandas as pd
import rdata

from gardenpath.studies.rds import read_rds


def test_repeated_missing_and_empty_strings_round_trip(tmp_path):
    words = ["NA", None, "", "café", "NA", None, "café", "cafe"]
    text = pd.array(words, dtype="string[python]")
    frame = pd.DataFrame({"skipped": text[::-1], "word": text, "rt": [n / 2 for n in range(8)]})
    rdata.write_rds(tmp_path / "trials.rds", frame)
    actual = read_rds(tmp_path / "trials.rds", ["word", "rt"])
    assert actual.to_dict(as_series=False) == {"word": words, "rt": frame["rt"].to_list()}
