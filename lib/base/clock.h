#include "system/system.h"
#include <time.h>
