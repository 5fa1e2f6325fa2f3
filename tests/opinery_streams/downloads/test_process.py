import os
import signal
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

from opinery_streams.downloads.process import Child, log_tail


def test_pid_is_the_programs_own_and_leads_a_session(tmp_path):
    log = tmp_path / "log"
    with Child([sys.executable, "-c", "import os; print(os.getpid(), os.getsid(0))"], log=log) as child:
        assert child.wait() == 0
    assert log.read_text().split() == [str(child.pid)] * 2


@settings(max_examples=20)
@given(st.text("a '\"$`\\*;&|<>\n-", max_size=12))
def test_the_shell_leaves_arguments_alone(argument):
    with Child(["/bin/sh", "-c", 'test "x$1" = "x$WANTED"', "sh", argument], {"WANTED": argument}) as child:
        assert child.wait() == 0


def test_output_goes_to_standard_error_and_input_is_empty(capfd):
    with Child(["sh", "-c", "cat; echo hello; exit 3"]) as child:
        assert child.wait() == child.poll() == 3
    assert capfd.readouterr() == ("", "hello\n")


def test_stop_lets_even_a_suspended_program_finish(tmp_path, eventually):
    log = tmp_path / "log"
    child = Child(["sh", "-c", "trap 'exit 7' TERM; echo ready; while :; do sleep 0.05; done"], log=log)
    eventually(log.read_text)
    os.kill(child.pid, signal.SIGSTOP)
    assert child.poll() is None
    assert child.stop() == child.stop() == 7


def test_stop_kills_a_stubborn_program_and_its_descendants(tmp_path, eventually, group_members):
    log = tmp_path / "log"
    child = Child(["sh", "-c", "trap '' TERM; sleep 1000 & echo $!; wait"], log=log)
    assert int(eventually(log.read_text)) in group_members(child.pid)
    assert child.stop(timeout=0.1) == -signal.SIGKILL
    eventually(lambda: not group_members(child.pid))


def test_a_logs_tail_keeps_the_cause_and_drops_stack_frames(tmp_path):
    log = tmp_path / "log"
    log.write_bytes(b"early\n" + b"noise \xff\n" * 50 + b"No space left\n" + b"\tat Frame.run\n" * 50)
    assert log_tail(log).endswith("No space left")
    assert "early" not in log_tail(log)
