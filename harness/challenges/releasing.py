"""Making an ordinary board of a closed challenge, with its tasks and their labels."""

import shutil
from pathlib import Path

from harness.boards.entries import Board
from harness.boards.verification import verify
from harness.challenges.challenge import Challenge
from harness.challenges.freezing import HOST_FOLDER, TASK_FILE
from harness.folders import atomic_folder
from harness.submission.opening import open_submission

BOARD_FOLDER = "board"


def release(challenge: Challenge, folder: Path) -> list[Path]:
    """Each team's final attempt becomes an entry. It returns the task files."""
    finals = challenge.final_submissions(challenge.history_once_closed())
    tasks = challenge.tasks
    with atomic_folder(folder) as new:
        for task in tasks.suite.tasks:
            (new / HOST_FOLDER / task).mkdir(parents=True)
        # File by file, so that the copies don't get the challenge's private modes.
        for file in filter(Path.is_file, tasks.host_folder.rglob("*")):
            shutil.copyfile(file, new / HOST_FOLDER / file.relative_to(tasks.host_folder))
        (new / BOARD_FOLDER).mkdir()
        board = Board([new / BOARD_FOLDER])
        for attempt, submission in finals.items():
            # They were made on the same pairs, but a fingerprint covers the labels too.
            runs = [run.replace(fingerprint=None) for run in submission.runs]
            entry = submission.replace(name=attempt.team, runs=runs)
            board.submit(open_submission(entry, tasks.gold).accepted(), tasks.gold)
        verify(board, tasks.gold, write_ranks=True)
    return [folder / HOST_FOLDER / task / TASK_FILE for task in tasks.suite.tasks]
