"""Clones of one analysis repo, driven in this process. All participants are simulated."""

import csv
import random
import shutil
import subprocess
from collections import Counter

from dvc.repo import Repo

import gardenpath
from gardenpath.repo.data import synchronize_data

ITEMS = "item,condition,sentence\n" + "".join(
    f"{item},{condition},The {noun} slept {adverb} today.\n"
    for item, noun in enumerate(["cat", "dog"], start=1)
    for condition, adverb in [("a", "soundly"), ("b", "badly")]
)


def simulate_times(participant_id):
    """Ten distinct reading times, which identify the participant after renumbering."""
    return random.Random(participant_id).sample(range(200, 900), 10)


def write_results(path, participant_ids):
    rows = [
        f"participant-{participant_id:06},{1 + index // 5},a,{1 + index % 5},{time}\n"
        for participant_id in participant_ids
        for index, time in enumerate(simulate_times(participant_id))
    ]
    path.write_text("participant,item,condition,word_index,rt\n" + "".join(rows))


class Clone:
    def __init__(self, root):
        self.root = root

    def run_git(self, *arguments, check=True):
        return subprocess.run(["git", *arguments], cwd=self.root, check=check, capture_output=True, text=True)

    def add(self, study, *participant_ids, **options):
        items_path, results_path = self.root.parent / "items.csv", self.root.parent / "results.csv"
        items_path.write_text(ITEMS)
        write_results(results_path, participant_ids)
        return gardenpath.add([items_path, results_path], study, repo=self.root, **options)

    def repro(self):
        """What `dvc repro` does to the data: DVC records data/, and then `prepare` synchronizes it."""
        with Repo(str(self.root)) as project:
            project.reproduce(str(self.root / "data.dvc"))
        synchronize_data(self.root)

    def run(self):
        """What `gardenpath run` does to the data."""
        synchronize_data(self.root)
        self.repro()

    def run_dvc(self, command):
        with Repo(str(self.root)) as project:
            getattr(project, command)([str(self.root / "data.dvc")])

    def commit(self):
        self.run_git("add", "--all")
        self.run_git("commit", "--allow-empty", "--message", "Update the data")

    def publish(self):
        self.run()
        self.run_dvc("push")
        self.commit()
        self.run_git("push", "origin", "main")

    def pull(self, strategy="--no-rebase"):
        """Return whether git succeeded."""
        return self.run_git("pull", strategy, "origin", "main", check=False).returncode == 0

    def get_status(self):
        return self.run_git("status", "--porcelain").stdout.splitlines()

    def list_studies(self):
        return sorted(path.name for path in (self.root / "data").iterdir())

    def read_participants(self, study):
        """Map each stored participant's number to the simulated id whose times they have."""
        times = {}
        with (self.root / "data" / study / "readings.csv").open() as file:
            for row in csv.DictReader(file):
                times.setdefault(int(row["participant"]), []).append(int(float(row["value"])))
        return {number: PARTICIPANT_IDS[tuple(values)] for number, values in times.items()}

    def count_participants(self):
        studies = [path.parent.name for path in self.root.glob("data/*/readings.csv")]
        return Counter(
            (study, participant_id)
            for study in studies
            for participant_id in self.read_participants(study).values()
        )

    def append_text(self, path, text):
        with (self.root / path).open("a") as file:
            file.write(text)


PARTICIPANT_IDS = {tuple(simulate_times(number)): number for number in range(200)}


def create_shared_repo(directory):
    """Publish the study `pilot`, with participants 1 and 2, and clone it. Remotes have relative paths."""
    author = Clone(gardenpath.init(directory / "author"))
    shutil.rmtree(author.root / "data/starter")
    author.run_git("init", "--bare", "--initial-branch", "main", "../origin.git")
    author.run_git("branch", "--move", "main")
    author.append_text(".dvc/config", "    remote = lab\n['remote \"lab\"']\n    url = ../../remote\n")
    author.run_git("remote", "add", "origin", "../origin.git")
    author.add("pilot", 1, 2)
    author.publish()
    author.run_git("clone", "../origin.git", "../colleague")
    colleague = Clone(directory / "colleague")
    colleague.run_git("remote", "set-url", "origin", "../origin.git")
    colleague.run()


def copy_shared_repo(source, destination):
    """Return the author's and the colleague's clones in a copy of `source`."""
    shutil.copytree(source, destination, dirs_exist_ok=True)
    return Clone(destination / "author"), Clone(destination / "colleague")
