/* An old name, until its last user has moved. */
#include "scores/ranking.h"
