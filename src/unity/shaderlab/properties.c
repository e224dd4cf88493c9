/* Reads the Properties block: each property with its attributes, type and default. */
#include "unity/shaderlab/properties.h"

#include <string.h>

#include "base/text.h"
#include "unity/shaderlab/bounds.h"

/* vector := "(" number {"," number} ")". What is left out comes from (0, 0, 0, 1). */
static void read_vector(xr_lab_lexer *lexer, float vector[4])
{
    size_t count = 0;
    vector[3] = 1;
    xr_lab_expect(lexer, "(");
    do {
        vector[count++] = xr_lab_number(lexer);
    } while (count < 4 && xr_lab_accept(lexer, ","));
    xr_lab_expect(lexer, ")");
}

/* attribute := "[" name ["(" any text ")"] "]" */
static xr_attribute read_attribute(xr_lab_lexer *lexer)
{
    const char *text = xr_lab_bracketed_text(lexer);
    const size_t name_length = strcspn(text, "(");
    xr_attribute attribute = {xr_lab_trim(lexer->task, text, name_length), ""};
    if (text[name_length]) {
        const char *arguments = text + name_length + 1;
        const char *end = strrchr(arguments, ')');
        attribute.arguments =
            xr_lab_trim(lexer->task, arguments, end ? (size_t)(end - arguments) : strlen(arguments));
    }
    return attribute;
}

/* type := word | "Range" "(" number "," number ")" | "Vector" "," number */
static xr_property_type read_type(xr_lab_lexer *lexer)
{
    static const struct {
        const char *word;
        xr_property_type type;
    } types[] = {
        {"Float", XR_PROPERTY_FLOAT},
        {"Range", XR_PROPERTY_FLOAT},
        {"Int", XR_PROPERTY_FLOAT},
        {"Integer", XR_PROPERTY_FLOAT},
        {"Color", XR_PROPERTY_COLOR},
        {"Vector", XR_PROPERTY_VECTOR},
        {"2D", XR_PROPERTY_TEXTURE_2D},
        {"Rect", XR_PROPERTY_TEXTURE_2D},
        {"Any", XR_PROPERTY_TEXTURE_2D},
        {"2DArray", XR_PROPERTY_TEXTURE_2D_ARRAY},
        {"3D", XR_PROPERTY_TEXTURE_3D},
        {"Cube", XR_PROPERTY_TEXTURE_CUBE},
        {"CubeArray", XR_PROPERTY_TEXTURE_CUBE},
    };
    const bool is_range = xr_lab_at(lexer, "Range");
    for (size_t i = 0; i < XR_COUNT(types); i++) {
        if (xr_lab_accept(lexer, types[i].word)) {
            /* These only shape the inspector's controls. */
            if (is_range) {
                read_vector(lexer, (float[4]){0});
            } else if (xr_lab_accept(lexer, ",")) {
                xr_lab_number(lexer);
            }
            return types[i].type;
        }
    }
    xr_lab_fail_unknown(lexer, "a property type", &types[0].word, XR_COUNT(types), sizeof types[0]);
}

/* default := number | vector | string ["{" options that Unity ignores "}"] */
static void read_default(xr_lab_lexer *lexer, xr_property *property)
{
    if (property->type == XR_PROPERTY_FLOAT) {
        property->value[0] = xr_lab_number(lexer);
    } else if (property->type == XR_PROPERTY_COLOR || property->type == XR_PROPERTY_VECTOR) {
        read_vector(lexer, property->value);
    } else {
        property->texture = xr_lab_expect_kind(lexer, XR_LAB_STRING, "a texture's name, such as \"white\"");
        if (xr_lab_at(lexer, "{")) {
            xr_lab_skip_braces(lexer);
        }
    }
}

/* name "(" label "," type ")" "=" default */
static void read_declaration(xr_lab_lexer *lexer, xr_property *property)
{
    property->place = lexer->token.place;
    property->name = xr_lab_expect_kind(lexer, XR_LAB_WORD, "a property's name");
    xr_lab_expect(lexer, "(");
    property->label = xr_lab_expect_kind(lexer, XR_LAB_STRING, "the property's label in quotes");
    xr_lab_expect(lexer, ",");
    property->type = read_type(lexer);
    xr_lab_expect(lexer, ")");
    xr_lab_expect(lexer, "=");
    read_default(lexer, property);
}

/* property := {attribute} declaration */
void xr_properties_read(xr_lab_lexer *lexer, xr_shader *shader)
{
    xr_property property = {0};
    const xr_place opener = xr_lab_open(lexer);
    while (xr_lab_inside(lexer, opener)) {
        if (xr_lab_at(lexer, "[")) {
            xr_lab_check_room(lexer, property.attributes.count, XR_MAX_ATTRIBUTES,
                              "attributes on a property");
            const xr_attribute attribute = read_attribute(lexer);
            XR_PUSH(lexer->task, property.attributes, attribute);
        } else {
            xr_lab_check_room(lexer, shader->properties.count, XR_MAX_PROPERTIES, "properties");
            read_declaration(lexer, &property);
            XR_PUSH(lexer->task, shader->properties, property);
            property = (xr_property){0};
        }
    }
}

const xr_property *xr_shader_property(const xr_shader *shader, const char *name)
{
    return xr_map_get_name(&shader->properties_by_name, name);
}

const xr_attribute *xr_property_attribute(const xr_property *property, const char *name)
{
    for (size_t i = 0; i < property->attributes.count; i++) {
        if (xr_equal_ignoring_case(property->attributes.items[i].name, name)) {
            return &property->attributes.items[i];
        }
    }
    return NULL;
}
