import pytest

from gardenpath.studies.public import source

# Synthetic data.
STUDY_FILES = {
    "study.yaml": """\
title: Small
language: no
measures: [qa, surprisal]
factors:
  length: [007, 1.50]
  ambiguity: [yes, no]
contrast: ambiguity
analysis: {spillover: 1}
""",
    "sentences.csv": """\
item,condition,sentence,kind,critical_word,critical_region,length,ambiguity
007,T,While Ann|knitted the scarf|slipped off|her lap.,,6,,007,yes
007,F,"While Ann|knitted, the scarf||slipped off|her  lap.",,,4,007,no
NA,null,Otters swim.,filler,,,,
""",
    "questions.csv": """\
item,condition,question,answers,kind
007,T,What slipped?,the scarf | scarf,span
007,F,Did Ann knit the scarf?,No,yes_no
""",
    "entities.csv": "item,condition,entity,word_index\n007,T,first,2\n",
    "answers.csv": "participant,item,condition,question,answer,recorded_correct\n"
    "1,007,F,Did Ann knit the scarf?,Yes,FALSE\n",
    "readings.csv": """\
measure,participant,item,condition,word_index,region,word,value
maze,1,007,T,6,,slipped,812.5
maze,1,007,F,,2,"knitted, the scarf",
maze,,,F,,4,,640
""",
    "effects.csv": "item,unit,effect_ms,ci_low,ci_high\n007,word,40,10,70\n",
    "corpus.csv": "document,corpus_sentence,word_index,word,agent,goal,is_preposition\n"
    "d,1,1,Otters,1,0,0\nd,1,2,swim,0,0,0\n",
    "predictors.csv": "predictor,item,condition,word_index,word,value\n"
    "custom,NA,null,2,swim.,-1.5\ncustom,NA,null,1,Otters,\n",
}


@pytest.fixture
def study_directory(tmp_path):
    """The directory of a valid synthetic study named `small`."""
    directory = tmp_path / "data" / "small"
    directory.mkdir(parents=True)
    for name, text in STUDY_FILES.items():
        (directory / name).write_text(text, encoding="utf-8")
    return directory


@pytest.fixture(autouse=True)
def disable_downloads(monkeypatch):
    """Clear the download URLs, so that a test can download only from a server that it starts."""
    monkeypatch.setattr(source, "FILE_URL", "")
    monkeypatch.setattr(source, "ARCHIVE_URL", "")
