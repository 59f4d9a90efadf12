/* Functions that the GNU C library omits from its shared object and links statically into each executable. An object
 * that the worker loads is linked without the C library, so it resolves them to these definitions. */
#include <stdlib.h>

#ifdef __GLIBC__

int __cxa_atexit(void (*handler)(void *), void *argument, void *object);
int __cxa_at_quick_exit(void (*handler)(void), void *object);

static void call_handler(void *handler) { ((void (*)(void))handler)(); }

int atexit(void (*handler)(void)) { return __cxa_atexit(call_handler, (void *)handler, NULL); }

int at_quick_exit(void (*handler)(void)) { return __cxa_at_quick_exit(handler, NULL); }

#endif
