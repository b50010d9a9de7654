"""The program `roughevalkit`, and `python -m roughevalkit`."""

import gc

from roughevalkit.tuning import tune_process


def run() -> None:
    tune_process()
    from roughevalkit.cli import main

    try:
        main(prog_name="roughevalkit")
    finally:
        # Python would look through every object for garbage once more before it ends.
        gc.freeze()


if __name__ == "__main__":
    run()
