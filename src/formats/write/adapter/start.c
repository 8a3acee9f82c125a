
// The adapter starts once the objects above are made. `main` keeps its name, and so may still end without `return`.
#if defined(OK_EXIT_CODE) && OK_EXIT_CODE == 42
#define I2O_START i2o_run((void (*)(void))main, 1)
#else
#define I2O_START i2o_run((void (*)(void))main, 0)
#endif
#ifdef __cplusplus
static i2o_int i2o_started __attribute__((used)) = I2O_START;
#else
__attribute__((constructor)) static void i2o_start(void) { I2O_START; }
#endif
