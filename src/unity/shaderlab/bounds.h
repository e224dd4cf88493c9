/* How much ShaderLab xrast takes. docs/limits.md states these figures. */
#ifndef XR_UNITY_SHADERLAB_BOUNDS_H
#define XR_UNITY_SHADERLAB_BOUNDS_H

enum {
    XR_MAX_SHADER_BYTES = 8 << 20, /* a .shader file or an include */
    XR_MAX_PROPERTIES = 16384,
    XR_MAX_ATTRIBUTES = 64, /* of one property */
    XR_MAX_SUBSHADERS = 256,
    XR_MAX_PASSES = 256, /* in one file, and in one SubShader once UsePass is resolved */
    XR_MAX_TAGS = 256,   /* of one SubShader or pass */
    XR_MAX_INCLUDE_BLOCKS = 64,
    XR_MAX_CATEGORIES = 64,
    XR_MAX_TEXTURE_STAGES = 8,
    XR_MAX_SHADER_CHAIN = 16,        /* Fallback or UsePass leading to another */
    XR_MAX_SEARCHED_ENTRIES = 50000, /* files and folders looked at to find a shader by its name */
    /* A program may cost several times what the Standard shader does. All that programs cost beyond that
     * comes out of one budget, as passes and variants can repeat a costly text. See xr_hlsl_work. */
    XR_USUAL_PROGRAM_WORK = 1 << 20,
    XR_MAX_EXCESS_WORK = 1 << 27,
};

#endif
