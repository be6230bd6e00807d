"""Long calls release the GIL, show progress and obey Ctrl-C."""

import multiprocessing
import os
import pty
import signal
import termios
import time

import nimlab
import pytest

ENDLESS_RUN = "nimlab.tournament(['random', 'greedy'], games=10**12)"


@pytest.mark.parametrize(
    "call",
    [
        ENDLESS_RUN,
        "nimlab.Game('0.6').grundy(10**7)",
        "nimlab.tournament(['random', endless])",
        "nimlab.Game.from_moves(endless).grundy()",
        "nimlab.envs.gymnasium_env(piles=[99] * 9, opponent='mcts:10000000', seat='second').reset()",
    ],
)
def test_ctrl_c_ends_a_call_while_other_threads_run(call, script):
    process = script(f"""
        import gymnasium, nimlab, signal, threading

        def endless(piles):
            while True:
                pass

        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.5, print, ["ticked"]).start()
        try:
            {call}
        except KeyboardInterrupt:
            print(nimlab.Game().solve([1, 2]).grundy)
    """)
    assert process.stdout.readline() == "ticked\n"
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60) == ("3\n", "")


def test_a_terminal_shows_progress(script):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    script(f"import nimlab; {ENDLESS_RUN}", stderr=terminal, env={**os.environ, "TQDM_DISABLE": ""})
    shown, deadline = b"", time.monotonic() + 60
    os.set_blocking(screen, False)
    while b" games/s" not in shown and time.monotonic() < deadline:
        time.sleep(0.1)
        try:
            shown += os.read(screen, 4096)
        except BlockingIOError:
            pass
    os.close(screen)
    os.close(terminal)
    assert b"/1.00T" in shown and b" games/s" in shown


def test_an_interrupted_run_goes_on_from_its_checkpoint():
    def tiring(piles, legal):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return legal[0]

    def run(**settings):
        return nimlab.tournament([tiring, "random"], games=200, seed=1, **settings)

    calls = iter(range(150))
    with pytest.raises(KeyboardInterrupt):
        run(checkpoint="run.checkpoint")
    calls = iter(range(10**6))
    resumed = run(checkpoint="run.checkpoint")
    needed, calls = next(calls), iter(range(10**6))
    assert resumed.games.equals(run().games) and needed < next(calls)


def blunders(seed):
    return nimlab.tournament(["random", "greedy"], games=50, seed=seed).to_dict()["agents"][0]["blunders"]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_can_call_nimlab():
    wanted = blunders(1)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(blunders, [1]).get(timeout=60) == wanted
