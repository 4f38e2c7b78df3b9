"""Two clones run git, DVC and gardenpath commands in random order, and no participant is ever lost."""

import os
import random
from collections import Counter
from itertools import count

import pytest

import gardenpath

SEED_COUNT = int(os.environ.get("GARDENPATH_WORKFLOW_SEEDS", "5"))
STEP_COUNT = 40
ACTIONS = [
    "add",
    "add",
    "run",
    "repro",
    "commit",
    "commit",
    "stash",
    "pop_stash",
    "pull",
    "pull",
    "push",
    "publish",
]


class User:
    """Follows the advice in gardenpath's messages, and resolves git's conflicts in any way."""

    def __init__(self, clone, rng, participant_ids):
        self.clone, self.rng, self.participant_ids = clone, rng, participant_ids
        # Nobody deletes data here, so whatever has been in this clone's data/ must stay in it.
        self.expected = clone.count_participants()

    def add(self):
        study, participant_id = self.rng.choice(["pilot", "second", "third"]), next(self.participant_ids)
        self.retry_after_merge(lambda: self.clone.add(study, participant_id))
        self.expected[study, participant_id] += 1

    def run(self):
        self.retry_after_merge(self.clone.run)

    def repro(self):
        self.retry_after_merge(self.clone.repro)

    def commit(self):
        self.clone.run_dvc("push")
        self.clone.commit()

    def stash(self):
        self.clone.run_git("stash")

    def pop_stash(self):
        self.clone.run_git("stash", "pop", check=False)
        if self.has_conflict():
            self.resolve_conflict()
            self.clone.run_git("stash", "drop")

    def pull(self):
        self.clone.pull(self.rng.choice(["--no-rebase", "--rebase"]))
        while self.has_conflict():
            self.resolve_conflict()
            self.commit()
            self.clone.run_git("rebase", "--continue", check=False)

    def push(self):
        self.clone.run_git("push", "origin", "main", check=False)

    def publish(self):
        for step in (self.run, self.commit, self.pull, self.run, self.commit, self.push):
            step()

    def has_conflict(self):
        return bool(self.clone.run_git("ls-files", "--unmerged").stdout)

    def resolve_conflict(self):
        if side := self.rng.choice([None, "--ours", "--theirs"]):
            self.clone.run_git("checkout", side, "data.dvc")
            self.clone.run_git("add", "data.dvc")
        else:
            self.run()

    def retry_after_merge(self, command):
        try:
            command()
        except gardenpath.GardenpathError as error:
            assert "`gardenpath merge` keeps both" in str(error)
            gardenpath.merge(self.clone.root)
            command()


@pytest.mark.parametrize("seed", range(SEED_COUNT))
def test_no_added_reading_becomes_unreachable(clones, seed):
    rng, participant_ids = random.Random(seed), count(3)
    users = [User(clone, rng, participant_ids) for clone in clones]
    steps = []
    for _ in range(STEP_COUNT):
        index, action = rng.randrange(len(users)), rng.choice(ACTIONS)
        steps.append(f"{index} {action}")
        user = users[index]
        getattr(user, action)()
        actual = user.clone.count_participants()
        assert not user.expected - actual, steps
        user.expected = actual
    for user in (*users, users[0]):
        user.publish()
    expected = Counter(set(users[0].expected + users[1].expected))
    assert [user.clone.count_participants() for user in users] == [expected, expected], steps
