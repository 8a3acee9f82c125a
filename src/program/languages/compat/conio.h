/* Contest code uses this header only to clear the screen and to wait for a key. */
#pragma once
static inline int getch(void) { return '\n'; }
static inline int _getch(void) { return '\n'; }
static inline int getche(void) { return '\n'; }
static inline void clrscr(void) {}
static inline int _getche(void) { return '\n'; }
static inline int kbhit(void) { return 1; }
static inline int _kbhit(void) { return 1; }
