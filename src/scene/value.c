/* Values: making them from numbers and text, and taking them as what a shader turns out to want.
 *
 * A description knows no shaders, so it cannot tell whether "white" is a texture or a mistake for a colour.
 * It keeps the form in which a value was written. The pipeline asks for a vector or a texture once it has the
 * property's type, and any error then points back at the value. */
#include <math.h>
#include <string.h>

#include "base/path.h"
#include "scene/builder.h"

/* Whole numbers up to this are taken as a colour brighter than white, and larger ones as bytes. */
enum { BRIGHTEST_WHOLE_CHANNEL = 8 };

double xr_require_positive(xr_task *task, double number, const char *name, xr_place place)
{
    /* Written so that NaN fails too. */
    if (!(number > 0)) {
        xr_fail(task, place, "out-of-range", "\"%s\" must be above 0", name);
    }
    return number;
}

xr_placed_text xr_require_path(xr_task *task, xr_placed_text path)
{
    xr_refuse_escapes(task, path.text, path.place);
    return path;
}

void xr_add_words(xr_task *task, xr_placed_texts *words, xr_placed_text text)
{
    for (const char *at = text.text; at && *(at += strspn(at, " \n"));) {
        const size_t length = strcspn(at, " \n");
        XR_PUSH(task, *words, (xr_placed_text){xr_string_slice(task, at, length), text.place});
        at += length;
    }
}

/* Colours. */

bool xr_is_byte(double number)
{
    return number >= 0 && number <= UINT8_MAX && number == floor(number);
}

/* Suggests the colour that was meant. As in CSS, an alpha of at most 1 beside three bytes is a fraction
 * already. */
static _Noreturn void fail_bytes(xr_task *task, const double rgba[4], const char *name, xr_place place)
{
    const double scale = fmax(rgba[0], fmax(rgba[1], rgba[2])) > 1 ? UINT8_MAX : 1;
    const double fractions[] = {rgba[0] / scale, rgba[1] / scale, rgba[2] / scale,
                                rgba[3] > 1 ? fmin(rgba[3] / UINT8_MAX, 1) : fmax(rgba[3], 0)};
    xr_text list = {0};
    xr_text hex = {0};
    for (size_t i = 0; i < (fractions[3] == 1 ? 3U : 4U); i++) {
        xr_text_add(task, &list, i ? ", " : "");
        xr_text_add_number(task, &list, fractions[i], 3);
        xr_text_format(task, &hex, "%02x", (unsigned)rint(fractions[i] * UINT8_MAX));
    }
    xr_fail(task, place, "color-in-bytes",
            "\"%s\" is a colour, whose numbers run from 0 to 1 and not to 255: write \"#%s\" or [%s]", name,
            hex.items, list.items);
}

/* It is taken for bytes if R, G and B could all be bytes, and some channel is too bright to be meant. */
void xr_check_color(xr_task *task, const double rgba[4], const char *name, xr_place place)
{
    const double brightest = fmax(fmax(rgba[0], rgba[1]), fmax(rgba[2], xr_is_byte(rgba[3]) ? rgba[3] : 0));
    if (xr_is_byte(rgba[0]) && xr_is_byte(rgba[1]) && xr_is_byte(rgba[2]) &&
        brightest > BRIGHTEST_WHOLE_CHANNEL) {
        fail_bytes(task, rgba, name, place);
    }
}

void xr_check_color_property(xr_task *task, const xr_property_desc *property)
{
    const char *name = property->name.text;
    if (property->value.form == XR_FORM_LIST) {
        double rgba[4];
        xr_value_vector(task, &property->value, name, rgba);
        xr_check_color(task, rgba, name, property->value.place);
    }
    for (size_t i = 0; i < property->track.count; i++) {
        xr_check_color(task, property->track.items[i].value, name, property->track.items[i].place);
    }
}

void xr_parse_color(xr_task *task, xr_placed_text text, const char *name, double rgba[4])
{
    const char *hex = text.text + 1;
    const size_t digits = *text.text == '#' ? strspn(hex, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || hex[digits]) {
        xr_fail(task, text.place, "bad-color",
                "\"%s\" must be a colour: \"#rrggbb\", \"#rrggbbaa\", or three or four numbers from 0 to 1",
                name);
    }
    rgba[3] = 1;
    for (size_t i = 0; i < digits / 2; i++) {
        rgba[i] = (double)(16 * xr_hex_digit(hex[2 * i]) + xr_hex_digit(hex[2 * i + 1])) / UINT8_MAX;
    }
}

/* Making values. */

xr_value_desc xr_value_of_numbers(xr_task *task, const double *numbers, size_t count, xr_place place)
{
    return (xr_value_desc){.form = count == 1 ? XR_FORM_NUMBER : XR_FORM_LIST,
                           .count = (uint32_t)count,
                           .numbers = xr_copy(task, numbers, count * sizeof *numbers),
                           .place = place};
}

xr_value_desc xr_value_of_text(xr_task *task, xr_placed_text text, const char *name)
{
    if (*text.text != '#') {
        return (xr_value_desc){.form = XR_FORM_TEXT, .text = text.text, .place = text.place};
    }
    double *rgba = XR_NEW_ARRAY(task, double, 4);
    xr_parse_color(task, text, name, rgba);
    return (xr_value_desc){.form = XR_FORM_COLOR, .count = 4, .numbers = rgba, .place = text.place};
}

xr_texture_desc *xr_texture_desc_create(xr_task *task, xr_placed_text file)
{
    xr_texture_desc texture = {
        .filter = XRAST_FILTER_BILINEAR, .mipmaps = true, .layers = 1, .scale = {1, 1}};
    if (file.text) {
        XR_PUSH(task, texture.files, file);
    }
    return xr_copy(task, &texture, sizeof texture);
}

/* Taking values. */

void xr_value_vector(xr_task *task, const xr_value_desc *value, const char *name, double vector[4])
{
    memset(vector, 0, 4 * sizeof *vector);
    /* A text that starts with '#' has become a colour already, so this fails, and says how to write one. */
    if (value->form == XR_FORM_TEXT) {
        xr_parse_color(task, (xr_placed_text){value->text, value->place}, name, vector);
        return;
    }
    if (value->form == XR_FORM_TEXTURE) {
        xr_fail(task, value->place, "wrong-type", "\"%s\" must be a number, not an object", name);
    }
    if (value->form == XR_FORM_ROWS || value->count > 4) {
        xr_fail(task, value->place, "wrong-type", "\"%s\" must be a list of 1 to 4 numbers, not of %s", name,
                value->form == XR_FORM_ROWS ? "lists" : xr_format(task, "%u", (unsigned)value->count));
    }
    vector[3] = value->count == 3 ? 1 : 0;
    memcpy(vector, value->numbers, value->count * sizeof *vector);
}

const xr_texture_desc *xr_value_texture(xr_task *task, const xr_value_desc *value, const char *name)
{
    if (value->form == XR_FORM_TEXTURE) {
        return value->texture;
    }
    if (value->form != XR_FORM_TEXT) {
        xr_fail(
            task, value->place, "value-type",
            "\"%s\" is a texture: give a path, a stock name such as \"white\", or an object with \"file\"",
            name);
    }
    return xr_texture_desc_create(task, xr_require_path(task, (xr_placed_text){value->text, value->place}));
}
