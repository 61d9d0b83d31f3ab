/* Old names, until their last users have moved to options.h. */
#include "protocol/options.h"
#include "system/system.h"
#define values_number options_number
#define values_seed options_seed
#define values_rules options_rules
#define values_goal options_goal
#define values_choice options_choice
#define values_tile notation_tile
#define VALUES_MAX_TILE NOTATION_MAX_TILE
#define values_random_seed system_entropy
