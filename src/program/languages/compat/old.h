// Brings back `gets`, and frees the names that are taken on Unix but not on Windows.
#ifndef _WIN32
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <unistd.h>
extern "C" char *gets(char *);
#define y0 y0_
#define y1 y1_
#define yn yn_
#define j0 j0_
#define j1 j1_
#define jn jn_
#define index index_
#define link link_
#define pipe pipe_
#define dup dup_
#define nice nice_
#define random random_
#define select select_
#define gamma gamma_
#endif
