/* Often included, and seldom used for more than this. */
#pragma once
#define Sleep(milliseconds) ((void)0)
#define SetConsoleOutputCP(page) ((void)0)
