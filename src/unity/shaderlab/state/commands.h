/* Reading the commands that set render state. */
#ifndef XR_UNITY_SHADERLAB_STATE_COMMANDS_H
#define XR_UNITY_SHADERLAB_STATE_COMMANDS_H

#include "unity/shaderlab/lexer.h"
#include "unity/shaderlab/state/state.h"

typedef XR_LIST(const char *) xr_words;

/* Returns false, having read nothing, if the token starts no such command. */
bool xr_state_read_command(xr_lab_lexer *lexer, xr_pass_state *state);

/* Adds the commands' names, from which to suggest one. */
void xr_state_list_commands(xr_task *task, xr_words *words);

/* "[" name "]" */
const xr_property_reference *xr_lab_property_reference(xr_lab_lexer *lexer);

#endif
