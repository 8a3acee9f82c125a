/* Contest code uses this header to time itself, to sleep and to tend the console.
   The calls are macros, which clash with no name of the source. */
#pragma once
#include <string.h>

typedef unsigned DWORD, UINT;
typedef unsigned short WORD;
typedef unsigned char BYTE;
typedef signed BOOL, LONG;
typedef __INT64_TYPE__ LONGLONG;
typedef __UINT64_TYPE__ ULONGLONG;
typedef void *HANDLE;
typedef struct { short X, Y; } COORD;
typedef union { struct { DWORD LowPart; LONG HighPart; }; LONGLONG QuadPart; } LARGE_INTEGER;

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#if !defined __cplusplus && !defined NOMINMAX && !defined max
#define max(a, b) ((a) > (b) ? (a) : (b))
#define min(a, b) ((a) < (b) ? (a) : (b))
#endif
#define CP_UTF8 65001
#define STD_INPUT_HANDLE ((DWORD)-10)
#define STD_OUTPUT_HANDLE ((DWORD)-11)
#define FOREGROUND_BLUE 1
#define FOREGROUND_GREEN 2
#define FOREGROUND_RED 4
#define FOREGROUND_INTENSITY 8

#define INP2OUT_QUOTED(text) #text
#define INP2OUT_NAMED(start, name) __asm__(INP2OUT_QUOTED(start) name)
signed inp2out_time_of_day(void *, void *) INP2OUT_NAMED(__USER_LABEL_PREFIX__, "gettimeofday");

/* In microseconds. Sleeping takes no time, and only moves this clock on. */
static inline LONGLONG inp2out_after(DWORD inp2out_sleep) {
    static LONGLONG inp2out_slept;
    __INTPTR_TYPE__ inp2out_now[2] = {0, 0};
    inp2out_time_of_day(inp2out_now, 0);
    inp2out_slept += inp2out_sleep;
    return ((LONGLONG)inp2out_now[0] * 1000 + inp2out_slept) * 1000 + inp2out_now[1];
}
static inline BOOL inp2out_done(const void *inp2out_unused) { return (void)inp2out_unused, 1; }

#define Sleep(milliseconds) ((void)inp2out_after(milliseconds))
#define GetTickCount() ((DWORD)(inp2out_after(0) / 1000))
#define GetTickCount64() ((ULONGLONG)(inp2out_after(0) / 1000))
#define timeGetTime() GetTickCount()
#define QueryPerformanceCounter(count) (((count)->QuadPart = inp2out_after(0)) != 0)
#define QueryPerformanceFrequency(count) (((count)->QuadPart = 1000000) != 0)
#define ZeroMemory(start, length) memset(start, 0, length)
#define GetStdHandle(stream) ((HANDLE)0)
#define Beep(...) inp2out_done(0)
#define SetConsoleCP(...) inp2out_done(0)
#define SetConsoleOutputCP(...) inp2out_done(0)
#define SetConsoleTitle(...) inp2out_done(0)
#define SetConsoleTextAttribute(...) inp2out_done(0)
#define SetConsoleCursorPosition(...) inp2out_done(0)
