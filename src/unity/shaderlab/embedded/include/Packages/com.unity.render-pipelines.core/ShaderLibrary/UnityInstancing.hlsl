// The same macros as in the built-in pipeline.
#include "UnityInstancing.cginc"
