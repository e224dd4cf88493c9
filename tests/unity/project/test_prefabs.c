/* The hierarchy, and prefabs of every kind with their overrides. */
#include "base/text.h"
#include "support/command.h"
#include "support/unity.h"

#define RED ASSET(a, 2100000)
#define GREEN ASSET(b, 2100000)

#define STRIPPED(class, id, instance, source)                                 \
    "--- !u!" #class " &" #id " stripped\nObject: {m_PrefabInstance: " LOCAL( \
        instance) ", m_CorrespondingSourceObject: " LOCAL(source) "}\n"

/* The prefab 1 is a tree with a leaf. 2 holds an instance of it, and 3 is a variant of 2. 4 is in the old
 * form. An instance's id is a multiple of 1024, so that the ids inside it, by exclusive or, are plain sums.
 */
static void put_prefabs(void)
{
    enter_scratch_folder();
    put_objects("Assets/Red.mat", 'a', PAINT("Red", 1, 0, 0));
    put_objects("Assets/Green.mat", 'b', PAINT("Green", 0, 1, 0));
    put_objects("Assets/Tree.prefab", '1',
                NODE(1, "m_Name: Tree", AT(1, 0, 0)) NODE(2, "m_Name: Leaf", AT(0, 2, 0) UNDER(11))
                    DRAWN(2, QUAD, RED));
    put_objects("Assets/Park.prefab", '2',
                NODE(5, "m_Name: Park", AT(0, 0, 3))
                    INSTANCE(1024, 1, 51, SET(11, "m_LocalPosition.x", "4"), ""));
    put_objects("Assets/Spring.prefab", '3',
                INSTANCE(2048, 2, 0,
                         SET(50, "m_Name", "Spring") SET_REFERENCE(1047, "m_Materials.Array.data[0]", GREEN),
                         ""));
    put_objects("Assets/Old.prefab", '4',
                OBJECT(1001, 100100000, "m_ParentPrefab: {fileID: 0}, m_IsPrefabParent: 1")
                    NODE(1, "m_Name: Old, m_PrefabInternal: " LOCAL(100100000), AT(1, 1, 1)));
}

#define OLD_INSTANCE                                                                           \
    OBJECT(1001, 9,                                                                            \
           "m_ParentPrefab: " ASSET(4, 100100000) ", m_Modification: {m_Modifications: [" SET( \
               11, "m_LocalPosition.z", "7") "]}")
#define QUARTER_TURN "m_LocalRotation: {x: 0, y: 0.7071068, z: 0, w: 0.7071068}, "

static const struct {
    const char *objects, *listed;
} scenes[] = {
    /* A child may come first. A quarter turn about y takes +z to +x. */
    {NODE(2, "m_Name: b", AT(0, 0, 1) UNDER(11))
         NODE(1, "m_Name: a", AT(0, 5, 0) QUARTER_TURN "m_LocalScale: {x: 1, y: 1, z: 3}"),
     "a(0,5,0) b(3,5,0)"},
    {NODE(1, "m_Name: a, m_IsActive: 0", "") NODE(2, "m_Name: b, m_IsActive: 1", UNDER(11))
         NODE(3, "m_Name: c", ""),
     "c(0,0,0)"},
    {NODE(1, "m_Name: a", "") COMPONENT(33, 1, 2, "m_Mesh: " QUAD)
         COMPONENT(23, 1, 3, "m_Enabled: 0, m_Materials: [" RED "]"),
     "a(0,0,0)"},
    {NODE(1, "m_Name: a", "") DRAWN(1, LOCAL(0), RED), "a(0,0,0)"},
    {NODE(1, "m_Name: near", "") DRAWN(1, QUAD, RED) NODE(2, "m_Name: far", "") DRAWN(2, QUAD, RED)
         COMPONENT(205, 1, 4,
                   "m_LODs: [{renderers: [{renderer: " LOCAL(13) "}]}, {renderers: [{renderer: " LOCAL(
                       13) "}, {renderer: " LOCAL(23) "}]}]"),
     "near(0,0,0):Red far(0,0,0)"},

    /* The child is anchored to the top right corner of its parent, whose pivot is in the middle. */
    {OBJECT(1, 10, "m_Name: a") COMPONENT(
         224, 1, 1,
         AT(0, 0,
            7) "m_AnchoredPosition: {x: 50, y: 30}, m_SizeDelta: {x: 20, y: 10}, m_Pivot: {x: 0.5, y: 0.5}")
         OBJECT(1, 20, "m_Name: b") COMPONENT(224, 2, 1,
                                              UNDER(11) "m_AnchorMin: {x: 1, y: 1}, m_AnchorMax: {x: 1, y: "
                                                        "1}, m_AnchoredPosition: {x: -1, y: 0}"),
     "a(50,30,7) b(59,35,7)"},

    /* An override changes only its own instance. */
    {INSTANCE(1, 1, 0, SET(21, "m_LocalPosition.y", "9") SET(20, "m_Name", "Bud") SET(99, "m_Name", "Gone"),
              "") INSTANCE(2, 1, 0, "", ""),
     "Tree(1,0,0) Bud(1,9,0):Red Tree(1,0,0) Leaf(1,2,0):Red"},
    {INSTANCE(1, 1, 0,
              SET_REFERENCE(23, "m_Materials.Array.data[2]", GREEN) SET(23, "m_Materials.Array.size", "3"),
              ""),
     "Tree(1,0,0) Leaf(1,2,0):Red:Red:Green"},
    {INSTANCE(1, 1, 0, SET_REFERENCE(23, "m_Materials.Array.data[1]", GREEN), ""),
     "Tree(1,0,0) Leaf(1,2,0):Red"},
    {INSTANCE(1, 1, 0, SET(22, "m_Mesh", ""), ""), "Tree(1,0,0) Leaf(1,2,0)"},
    {INSTANCE(1, 1, 0, SET(20, "m_IsActive", "0"), ""), "Tree(1,0,0)"},
    {INSTANCE(1, 1, 0, "", "m_RemovedComponents: [" LOCAL(23) "]"), "Tree(1,0,0) Leaf(1,2,0)"},
    {INSTANCE(1, 2, 0, "", "m_RemovedGameObjects: [" LOCAL(1034) "]"), "Park(0,0,3)"},
    {INSTANCE(1, 1, 0, SET_REFERENCE(23, "m_Materials.Array.data[0]", LOCAL(2100000)), "")
         PAINT("Own", 1, 1, 1),
     "Tree(1,0,0) Leaf(1,2,0):Own"},

    /* Things hang from an instance's objects, and are added to them, through stripped objects. */
    {INSTANCE(1, 1, 0, "", "") STRIPPED(4, 777, 1, 21) NODE(3, "m_Name: Bee", AT(0, 0, 1) UNDER(777)),
     "Tree(1,0,0) Leaf(1,2,0):Red Bee(1,2,1)"},
    {INSTANCE(1, 1, 0, "", "") STRIPPED(1, 70, 1, 10) DRAWN(7, QUAD, GREEN),
     "Tree(1,0,0):Green Leaf(1,2,0):Red"},
    {INSTANCE(2, 1, 777, "", "") INSTANCE(1, 1, 0, "", "") STRIPPED(4, 777, 1, 21),
     "Tree(1,0,0) Leaf(1,2,0):Red Tree(2,2,0) Leaf(2,4,0):Red"},

    /* Nested prefabs and variants. The outer override wins. */
    {INSTANCE(1, 2, 0, "", "") INSTANCE(2, 1, 0, "", ""),
     "Park(0,0,3) Tree(4,0,3) Leaf(4,2,3):Red Tree(1,0,0) Leaf(1,2,0):Red"},
    {INSTANCE(1, 3, 0, SET(3083, "m_LocalPosition.x", "6"), "") INSTANCE(2, 2, 0, "", ""),
     "Spring(0,0,3) Tree(6,0,3) Leaf(6,2,3):Green Park(0,0,3) Tree(4,0,3) Leaf(4,2,3):Red"},

    /* The old form, with and without whole copies in the scene. */
    {OLD_INSTANCE "--- !u!4 &777 stripped\nTransform: {m_PrefabInternal: " LOCAL(
         9) ", m_PrefabParentObject: " LOCAL(11) "}\n" NODE(3, "m_Name: b", UNDER(777)),
     "Old(1,1,7) b(1,1,7)"},
    {OLD_INSTANCE NODE(3, "m_Name: Copy, m_PrefabInternal: " LOCAL(9), AT(1, 1, 7)), "Copy(1,1,7)"},
};

TASK_TEST(a_scene_has_the_objects_that_unity_shows)
{
    ck_assert_str_eq(list_objects(task, read_objects(task, scenes[_i].objects)), scenes[_i].listed);
    assert_lacks(said(task), "warning");
}

TASK_TEST(a_missing_prefab_is_left_out_with_what_hangs_from_it)
{
    const xr_description *scene =
        read_objects(task, INSTANCE(1, 9, 0, SET(10, "m_Name", "Lost"), "") STRIPPED(4, 777, 1, 11)
                               NODE(3, "m_Name: Child", UNDER(777)) NODE(4, "m_Name: Kept", ""));
    ck_assert_str_eq(list_objects(task, scene), "Kept(0,0,0)");
    assert_contains(
        said(task),
        "Assets/Main.unity:4:26: warning: the instances of this prefab or model, such as \"Lost\"");
    assert_contains(said(task), "[missing-asset]");
}

TASK_TEST(what_is_left_out_is_one_note)
{
    read_objects(task,
                 NODE(1, "m_Name: Player", "") COMPONENT(114, 1, 4, "") COMPONENT(114, 1, 5, "")
                     COMPONENT(198, 1, 6, "") NODE(2, "m_Name: Idle", "") COMPONENT(114, 2, 4, "m_Enabled: 0")
                         NODE(3, "m_Name: Hidden, m_IsActive: 0", "") COMPONENT(218, 3, 4, "")
                             OBJECT(1, 40, "m_Name: Button") COMPONENT(224, 4, 1, "") COMPONENT(114, 4, 4, "")
                                 NODE(5, "m_Name: Hills", "") COMPONENT(218, 5, 4, "") COMPONENT(20, 5, 5, "")
                                     OBJECT(157, 3, "m_LightingDataAsset: " ASSET(9, 112000000)));
    ck_assert_str_eq(said(task),
                     "Assets/Main.unity: note: the picture leaves out scripts (\"Player\"); UI (\"Button\"); "
                     "particles (\"Player\"); terrain (\"Hills\"); baked light [left-out]\n");
}

START_TEST(circles_are_refused)
{
    put_objects("Assets/Egg.prefab", '5', INSTANCE(1, 6, 0, "", ""));
    put_objects("Assets/Hen.prefab", '6', INSTANCE(1, 5, 0, "", ""));
    assert_objects_refused(INSTANCE(1, 5, 0, "", ""), "prefab-cycle",
                           "Hen.prefab:4:26: error: 'Assets/Egg.prefab' contains");
    assert_objects_refused(NODE(1, "m_Name: a", UNDER(21)) NODE(2, "m_Name: b", UNDER(11)), "parent-cycle",
                           "\"a\"");
    assert_objects_refused(INSTANCE(1, 1, 0, SET(23, "m_Materials.Array.size", "2000000000"), ""),
                           "limit-exceeded", "65536");
}
END_TEST

/* Each of the levels holds so many instances of the next. Returns the text of a scene that holds the first.
 */
static const char *put_tower(xr_task *task, int levels, int instances)
{
    xr_text text = {0};
    for (int level = levels; level >= 0; level--) {
        text = (xr_text){0};
        xr_text_add(task, &text, "%YAML 1.1\n" NODE(1, "", ""));
        for (int i = 0; level < levels && i < instances; i++) {
            xr_text_format(task, &text,
                           "--- !u!1001 &%d\nPrefabInstance: {m_SourcePrefab: {fileID: 1, guid: c%031d}}\n",
                           100 + i, level + 1);
        }
        put_file(xr_format(task, "Assets/%d.prefab", level), text.items);
        put_file(xr_format(task, "Assets/%d.prefab.meta", level), xr_format(task, "guid: c%031d\n", level));
    }
    return text.items;
}

TASK_TEST(a_small_project_cannot_expand_hugely)
{
    ck_assert_uint_eq(read_objects(task, put_tower(task, 32, 1))->objects.count, 33);
    assert_objects_refused(put_tower(task, 33, 1), "limit-exceeded", "more than 32 deep");
    assert_objects_refused(put_tower(task, 9, 120), "limit-exceeded", "more than 2097152 objects");
    const char *scene = put_tower(task, 3, 40);
    put_file("Assets/3.prefab", xr_format(task, "%%YAML 1.1\n" NODE(1, "m_Name: %0100000d", ""), 0));
    assert_objects_refused(scene, "limit-exceeded", "lists and names");
}

const char suite_name[] = "unity/project/prefabs";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, put_prefabs, leave_scratch_folder);
    tcase_add_loop_test(tests, a_scene_has_the_objects_that_unity_shows, 0, XR_COUNT(scenes));
    tcase_add_test(tests, a_missing_prefab_is_left_out_with_what_hangs_from_it);
    tcase_add_test(tests, what_is_left_out_is_one_note);
    tcase_add_test(tests, circles_are_refused);
    tcase_add_test(tests, a_small_project_cannot_expand_hugely);
}
