// Unity ships this file under two names.
#include "TextCoreProperties.cginc"
