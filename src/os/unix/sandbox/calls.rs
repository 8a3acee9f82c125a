//! The system calls of a confined program. Any other fails as if the kernel lacked it.

use libc::*;

/// The calls that name a file are not here: they are watched.
#[rustfmt::skip]
pub const ALLOWED: &[c_long] = &[
    // Files that are open already
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_lseek, SYS_close,
    SYS_close_range, SYS_dup, SYS_dup3, SYS_fstat, SYS_fstatfs, SYS_ftruncate, SYS_fsync, SYS_fdatasync,
    SYS_getdents64, SYS_copy_file_range, SYS_splice, SYS_pipe2, SYS_eventfd2, SYS_ppoll, SYS_pselect6,
    SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    // Its working folder
    SYS_getcwd, SYS_fchdir, SYS_umask,
    // Memory
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier,
    // Its own threads and children
    SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_getcpu, SYS_wait4, SYS_waitid, SYS_exit, SYS_exit_group,
    SYS_landlock_restrict_self,
    // Signals that it gets
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall,
    // Time
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times,
    SYS_getitimer, SYS_setitimer, SYS_timer_settime, SYS_timer_gettime, SYS_timer_delete,
    // Facts about itself
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid,
    SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_getrusage, SYS_getpriority, SYS_sysinfo,
    SYS_uname, SYS_getrandom,
    // A pair of sockets is a pipe, with no address to reach
    SYS_socketpair, SYS_recvfrom, SYS_getsockname, SYS_shutdown,
];

/// The older forms of the allowed calls, and the calls that `libc` names only for this processor.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
pub const ALSO_ALLOWED: &[c_long] = &[
    SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_getdents,
    SYS_time, SYS_alarm, SYS_pause, SYS_getpgrp,
    SYS_getrlimit, SYS_setrlimit, SYS_arch_prctl, SYS_fadvise64, SYS_sendfile,
];
/// `getrlimit` and `setrlimit`.
#[cfg(not(target_arch = "x86_64"))]
pub const ALSO_ALLOWED: &[c_long] = &[163, 164];

/// These calls are harmless or not by their arguments or by how many there are. `clone3` is left out, since its flags
/// lie in memory that another thread could change.
#[rustfmt::skip]
pub const GUARDED: &[c_long] = &[
    SYS_clone, SYS_setpgid, SYS_kill, SYS_tkill, SYS_tgkill, SYS_prlimit64, SYS_prctl, SYS_fcntl, SYS_ioctl,
    SYS_sendto, SYS_fchmod, SYS_fallocate, SYS_flock, SYS_timer_create, SYS_socket, SYS_setsockopt, SYS_bind,
    SYS_mknodat, SYS_shmget, SYS_semget, SYS_msgget, SYS_memfd_create,
    #[cfg(target_arch = "x86_64")] SYS_fork,
    #[cfg(target_arch = "x86_64")] SYS_vfork,
    #[cfg(target_arch = "x86_64")] SYS_mknod,
];
