//! A Job Object: a program and all that it starts, measured and ended as one.
#![allow(unsafe_code)]

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS, WAIT_TIMEOUT};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SEM_NOOPENFILEERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_SUSPENDED, WaitForSingleObject,
};
use windows_sys::core::BOOL;

use crate::base::fail;
use crate::base::resources::Usage;

// `ResumeThread` needs a handle that `std` keeps to itself, and finding it again lists every thread
// of the system.
#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// Dropping it ends the tree, and so does the death of this process.
pub struct JobObject {
    handle: OwnedHandle,
    pub child: Child,
}

fn checked(result: BOOL) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

impl JobObject {
    /// The program is in the job before its first instruction, so nothing that it starts is outside.
    /// The system refuses it more than `memory` bytes.
    pub fn start(mut command: Command, memory: u64, has_own_console: bool) -> io::Result<Self> {
        let handle = create(memory)?;
        // SAFETY: this only sets flags, which the program inherits: no dialog waits for a click.
        unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX) };
        let console = if has_own_console { CREATE_NO_WINDOW } else { 0 };
        // A group of its own does not get Ctrl-C, which would look like a crash.
        let child = command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | console).spawn()?;
        let job = Self { handle, child };
        // SAFETY: both handles are open.
        checked(unsafe { AssignProcessToJobObject(job.handle.as_raw_handle(), job.child.as_raw_handle()) })?;
        // SAFETY: the handle is open.
        match unsafe { NtResumeProcess(job.child.as_raw_handle()) } {
            0.. => Ok(job),
            status => fail!(
                "the new process could not be resumed (status {status})",
                status = format!("{status:#X}")
            ),
        }
    }

    /// Waits for the program itself, at most this long.
    pub fn ends_within(&self, patience: Duration) -> bool {
        // SAFETY: the handle is open.
        unsafe {
            WaitForSingleObject(self.child.as_raw_handle(), patience.as_millis() as u32) != WAIT_TIMEOUT
        }
    }

    pub fn usage(&self) -> Usage {
        let times = self.accounting();
        let limits: JOBOBJECT_EXTENDED_LIMIT_INFORMATION = self.query(JobObjectExtendedLimitInformation);
        let mut counters = PROCESS_MEMORY_COUNTERS::default();
        // SAFETY: the handle is open, and `counters` has the size given.
        unsafe {
            K32GetProcessMemoryInfo(self.child.as_raw_handle(), &mut counters, size_of_val(&counters) as u32)
        };
        Usage {
            cpu: Duration::from_nanos(100 * (times.TotalUserTime + times.TotalKernelTime).max(0) as u64),
            memory: limits.PeakJobMemoryUsed.max(counters.PeakWorkingSetSize) as u64,
            ..Usage::default()
        }
    }

    fn accounting(&self) -> JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        self.query(JobObjectBasicAccountingInformation)
    }

    fn query<T: Default>(&self, class: JOBOBJECTINFOCLASS) -> T {
        let mut found = T::default();
        let size = size_of::<T>() as u32;
        let job = self.handle.as_raw_handle();
        // SAFETY: the handle is open, and `found` is a structure of plain numbers with the size given.
        unsafe { QueryInformationJobObject(job, class, (&raw mut found).cast(), size, null_mut()) };
        found
    }
}

fn create(memory: u64) -> io::Result<OwnedHandle> {
    // SAFETY: a job needs neither attributes nor a name.
    let job = unsafe { CreateJobObjectW(null(), null()) };
    checked((!job.is_null()).into())?;
    // SAFETY: the handle is new, and nothing else closes it.
    let handle = unsafe { OwnedHandle::from_raw_handle(job) };
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
        JobMemoryLimit: memory.try_into().unwrap_or(usize::MAX),
        ..Default::default()
    };
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        | JOB_OBJECT_LIMIT_JOB_MEMORY;
    let class = JobObjectExtendedLimitInformation;
    let size = size_of_val(&limits) as u32;
    // SAFETY: the handle is open, and `limits` is the structure of that class.
    checked(unsafe { SetInformationJobObject(job, class, (&raw const limits).cast(), size) })?;
    Ok(handle)
}

impl Drop for JobObject {
    fn drop(&mut self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.handle.as_raw_handle(), 1) };
        let _ = self.child.kill(); // It may not have got into the job.
        let _ = self.child.wait();
        // The program's files cannot be removed until all of its processes have gone.
        let deadline = Instant::now() + Duration::from_millis(500);
        while self.accounting().ActiveProcesses > 0 && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
