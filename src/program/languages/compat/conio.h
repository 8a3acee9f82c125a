/* Contest code uses this header only to clear the screen and to wait for a key. */
#pragma once
static inline int getch(void) { return '\n'; }
static inline int _getch(void) { return '\n'; }
static inline int getche(void) { return '\n'; }
static inline void clrscr(void) {}
