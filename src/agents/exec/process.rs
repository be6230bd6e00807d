//! A child process that is spoken to in lines, and that can neither block us nor outlive us.
//!
//! A thread for each pipe does the blocking, so the caller only ever waits on a channel with a
//! deadline. The child leads its own process group, so that whatever it starts is killed with it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::{Log, ProgramOptions};
use crate::agents::{Cause, Forfeit};
use crate::job::Job;
use crate::text::{grouped, quoted};

const LONGEST_LINE: usize = 1 << 20;
/// A function's host writes this before each reply. Whatever else comes, the function printed.
const REPLY_MARK: u8 = 0x1e;
const EXIT_POLL: Duration = Duration::from_millis(1);
const CANCELLATION_POLL: Duration = Duration::from_millis(50);

static RUNNING: Mutex<Vec<Child>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<Child>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Kills every outside program, for a process that is about to exit without running destructors. No program can start afterwards.
pub fn stop_all_programs() {
    let mut running = running();
    running.iter_mut().for_each(kill);
    std::mem::forget(running);
}

fn kill(child: &mut Child) {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL);
    let _ = child.kill();
}

pub(super) struct Process {
    id: u32,
    /// What transcripts and notes call it.
    name: String,
    requests: Option<Sender<String>>,
    replies: Receiver<Vec<u8>>,
    /// Whether it answered the last request.
    healthy: bool,
    options: ProgramOptions,
}

impl Process {
    /// With a `log`, all but its marked replies go there.
    pub(super) fn start(
        mut launch: Command,
        name: String,
        log: Option<Arc<Log>>,
        options: &ProgramOptions,
    ) -> io::Result<Self> {
        let (output, its_output) = io::pipe()?;
        if log.is_some() {
            launch.stderr(its_output.try_clone()?);
        }
        launch.stdin(Stdio::piped()).stdout(its_output);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut launch, 0);
        let (id, input) = {
            let mut running = running();
            let mut child = launch.spawn()?;
            let handles = (child.id(), child.stdin.take().expect("it is piped"));
            running.push(child);
            handles
        };
        let ((requests, to_write), (was_read, replies)) = (channel(), sync_channel(0));
        let process = Self { id, name, requests: Some(requests), replies, healthy: false, options: options.clone() };
        let small = || thread::Builder::new().stack_size(128 << 10);
        small().spawn(move || write_lines(&to_write, input))?;
        small().spawn(move || read_lines(output, log.as_deref(), &was_read))?;
        Ok(process)
    }

    /// Sends a message that has no reply. A program that has died is found out at the next question.
    pub(super) fn tell(&self, message: &Value) {
        let line = message.to_string();
        self.record("to", &line);
        let _ = self.requests.as_ref().map(|requests| requests.send(line + "\n"));
    }

    pub(super) fn ask(&mut self, message: &Value, patience: Duration, job: &Job) -> Result<Value, Forfeit> {
        self.tell(message);
        let reply = self.reply(patience, job);
        self.healthy = reply.is_ok();
        reply.inspect_err(|failure| self.record("failure", &failure.to_string()))
    }

    fn reply(&self, patience: Duration, job: &Job) -> Result<Value, Forfeit> {
        let asked = Instant::now();
        while let Some(left) = patience.checked_sub(asked.elapsed()).filter(|_| !job.is_cancelled()) {
            match self.replies.recv_timeout(left.min(CANCELLATION_POLL)) {
                Ok(line) if line.len() > LONGEST_LINE => {
                    let detail = format!("its line passed {} bytes", grouped(LONGEST_LINE as u64));
                    return Err(Forfeit::new(Cause::EndlessLine, detail));
                }
                Ok(line) => {
                    let line = String::from_utf8_lossy(&line);
                    let line = line.trim_start_matches('\u{feff}').trim();
                    self.record("from", line);
                    return line
                        .parse()
                        .map_err(|_| Forfeit::new(Cause::Garbage, format!("{} is not JSON", quoted(line))));
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Forfeit::new(Cause::Crash, "it exited or closed its output"));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Forfeit::new(Cause::Timeout, format!("no answer in {} s", patience.as_secs_f64())))
    }

    fn record(&self, direction: &str, line: &str) {
        if let Some(transcript) = &self.options.transcript {
            transcript.add(&self.name, self.id, direction, line);
        }
    }

    /// Whether its output ends before the deadline.
    fn falls_silent(&self, deadline: Instant) -> bool {
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            if self.replies.recv_timeout(left) == Err(RecvTimeoutError::Disconnected) {
                return true;
            }
        }
        false
    }

    /// Leaves it unreaped.
    #[cfg(unix)]
    fn has_exited(&self) -> bool {
        use rustix::process::{Pid, WaitId, WaitIdOptions as Wait, waitid};
        let status = |pid| waitid(WaitId::Pid(pid), Wait::EXITED | Wait::NOHANG | Wait::NOWAIT);
        !matches!(Pid::from_raw(self.id as i32).map(status), Some(Ok(None)))
    }

    #[cfg(not(unix))]
    fn has_exited(&self) -> bool {
        !running().iter_mut().any(|child| child.id() == self.id && matches!(child.try_wait(), Ok(None)))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.requests = None;
        let input_ended = Instant::now();
        while self.healthy && !self.has_exited() {
            if input_ended.elapsed() > self.options.exit_time {
                self.options.note_killed_at_exit(&self.name);
                break;
            }
            // Reading on keeps a program that prints a farewell from blocking.
            if self.falls_silent(Instant::now() + EXIT_POLL) {
                thread::sleep(EXIT_POLL);
            }
        }
        let mut running = running();
        if let Some(index) = running.iter().position(|child| child.id() == self.id) {
            // Killed before it is reaped, so that its number cannot have passed to another process.
            let mut child = running.swap_remove(index);
            kill(&mut child);
            drop(running);
            let _ = child.wait();
        }
        // Its last words are still on their way to its log.
        self.falls_silent(Instant::now() + CANCELLATION_POLL);
    }
}

fn write_lines(lines: &Receiver<String>, mut input: ChildStdin) {
    let _ = lines.iter().try_for_each(|line| input.write_all(line.as_bytes()));
}

fn read_lines(output: impl Read, log: Option<&Log>, lines: &SyncSender<Vec<u8>>) {
    let mut output = BufReader::new(output);
    let mut read_up_to = |end: u8| {
        let mut bytes = Vec::new();
        let read = output.by_ref().take(LONGEST_LINE as u64 + 1).read_until(end, &mut bytes);
        matches!(read, Ok(1..)).then_some(bytes)
    };
    while let Some(bytes) = read_up_to(if log.is_some() { REPLY_MARK } else { b'\n' }) {
        let line = match log {
            Some(log) => {
                let printed = bytes.strip_suffix(&[REPLY_MARK]);
                log.add(printed.unwrap_or(&bytes));
                printed.and_then(|_| read_up_to(b'\n'))
            }
            None => Some(bytes),
        };
        if line.is_some_and(|line| lines.send(line).is_err()) {
            return;
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_time_limit_may_be_longer_than_any_clock_runs() {
        let options = ProgramOptions::default().exit_time(Duration::MAX);
        let mut echo = Process::start(Command::new("cat"), "cat".into(), None, &options).unwrap();
        assert_eq!(echo.ask(&7.into(), Duration::MAX, &Job::new()), Ok(7.into()));
    }
}
