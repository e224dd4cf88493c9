/* Unity projects written in a test, in its scratch folder. */
#ifndef XR_TESTS_UNITY_H
#define XR_TESTS_UNITY_H

#include "scene/description.h"
#include "support/in_task.h"
#include "support/scratch.h"

/* An asset's guid is a digit from 1 to 9, or a letter up to d, after 31 zeros. */
#define GUID(digit) "0000000000000000000000000000000" #digit
#define ASSET(digit, id) "{fileID: " #id ", guid: " GUID(digit) ", type: 2}"
#define LOCAL(id) "{fileID: " #id "}"
#define BUILT_IN(id) "{fileID: " #id ", guid: 0000000000000000f000000000000000, type: 0}"
#define QUAD "{fileID: 10210, guid: 0000000000000000e000000000000000, type: 0}"

/* Fields are written as in a flow map. */
#define OBJECT(class, id, fields) "--- !u!" #class " &" #id "\nObject: {" fields "}\n"

/* GameObject N has the id N0, its transform N1, its mesh filter N2 and its renderer N3. */
#define COMPONENT(class, n, digit, fields) OBJECT(class, n##digit, "m_GameObject: {fileID: " #n "0}, " fields)
#define NODE(n, own, transform) OBJECT(1, n##0, own) COMPONENT(4, n, 1, transform)
#define DRAWN(n, mesh, materials) \
    COMPONENT(33, n, 2, "m_Mesh: " mesh) COMPONENT(23, n, 3, "m_Materials: [" materials "]")
#define AT(x, y, z) "m_LocalPosition: {x: " #x ", y: " #y ", z: " #z "}, "
#define UNDER(id) "m_Father: {fileID: " #id "}, "

#define INSTANCE(id, digit, parent, overrides, more)                                                  \
    OBJECT(1001, id,                                                                                  \
           "m_SourcePrefab: " ASSET(digit, 100100000) ", m_Modification: {m_TransformParent: " LOCAL( \
               parent) ", m_Modifications: [" overrides "], " more "}")
#define SET(id, path, value) \
    "{target: " LOCAL(id) ", propertyPath: '" path "', value: " value ", objectReference: {fileID: 0}}, "
#define SET_REFERENCE(id, path, reference) \
    "{target: " LOCAL(id) ", propertyPath: '" path "', value: , objectReference: " reference "}, "

/* A material with the shader Unlit/Color. */
#define PAINT(name, r, g, b)                                                                      \
    OBJECT(21, 2100000,                                                                           \
           "m_Name: " name ", m_Shader: " BUILT_IN(10755) ", m_SavedProperties: {m_Colors: [{"    \
                                                          "_Color: {r: " #r ", g: " #g ", b: " #b \
                                                          ", a: 1}}]}")

/* Writes the file and its .meta, which has the guid of that digit and then the importer's text. */
void put_asset(const char *path, char digit, const char *text, const char *importer);

/* The same for one of Unity's own files, which gets its header. */
void put_objects(const char *path, char digit, const char *objects);

/* Writes ProjectSettings/NAME.asset. */
void put_settings(const char *name, const char *fields);

/* Writes the objects to Assets/Main.unity, and reads that. */
const xr_description *read_objects(xr_task *task, const char *objects);
const xr_description *read_description(xr_task *task, const char *path);

/* Reading the objects must fail with this id, and the formatted diagnostic must contain `part`. */
void assert_objects_refused(const char *objects, const char *id, const char *part);

/* "NAME(x,y,z)" for each object, at its place in the world, and ":MATERIAL" for each of its materials. */
const char *list_objects(xr_task *task, const xr_description *description);

/* The formatted diagnostics so far; "" if there are none. */
const char *said(xr_task *task);

/* Loads and draws the file, and gives its picture as scene_picture does. */
const char *picture_of(xr_task *task, const char *path, int32_t width, int32_t height);

#endif
