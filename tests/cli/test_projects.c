/* xrast test on a Unity project: which of its files are tests, and which pictures may become goldens. */
#include <stdio.h>

#include "support/command.h"
#include "support/scratch.h"
#include "support/suite.h"

#define TEST "xrast test game --golden golden --size 16x16"
#define RED "11111111111111111111111111111111"

/* A cube with the material of that guid. It serves as a prefab too. */
static void put_cube(const char *path, const char *guid)
{
    char text[1024];
    snprintf(
        text, sizeof text,
        "%%YAML 1.1\n--- !u!1 &1\nGameObject:\n  m_Name: Cube\n  m_IsActive: 1\n"
        "  m_Component:\n  - component: {fileID: 2}\n  - component: {fileID: 3}\n  - component: {fileID: 4}\n"
        "--- !u!4 &2\nTransform:\n  m_GameObject: {fileID: 1}\n  m_Father: {fileID: 0}\n"
        "--- !u!33 &3\nMeshFilter:\n  m_GameObject: {fileID: 1}\n"
        "  m_Mesh: {fileID: 10202, guid: 0000000000000000e000000000000000, type: 0}\n"
        "--- !u!23 &4\nMeshRenderer:\n  m_GameObject: {fileID: 1}\n  m_Enabled: 1\n"
        "  m_Materials:\n  - {fileID: 2100000, guid: %s, type: 2}\n",
        guid);
    put_file(path, text);
}

static void make_project(void)
{
    put_file("game/ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.0f1\n");
    put_file("game/ProjectSettings/ProjectSettings.asset",
             "%YAML 1.1\n--- !u!129 &1\nPlayerSettings:\n  m_ActiveColorSpace: 1\n");
    put_file("game/Assets/Red.mat.meta", "fileFormatVersion: 2\nguid: " RED "\n");
    put_file("game/Assets/Red.mat",
             "%YAML 1.1\n--- !u!21 &2100000\nMaterial:\n  m_Name: Red\n"
             "  m_Shader: {fileID: 10755, guid: 0000000000000000f000000000000000, type: 0}\n"
             "  m_SavedProperties:\n    m_Colors:\n    - _Color: {r: 1, g: 0, b: 0, a: 1}\n");
    put_cube("game/Assets/Main.unity", RED);
    put_cube("game/Assets/Cube.prefab", RED);
}

START_TEST(a_search_takes_only_the_projects_own_scenes)
{
    put_cube("game/Library/PackageCache/demo/Demo.unity", RED);
    put_cube("game/Packages/kit/Samples~/Demo.unity", RED);
    put_file("game/Packages/manifest.json", "{\"dependencies\": {}}");
    put_file("game/Assets/level.json", "{\"version\": 3, 'not': JSON}");
    put_file("game/Assets/level.json.meta", "");
    run_expecting(0, "find game | sort >before && " TEST " --update");
    ck_assert_str_eq(run_expecting(0, TEST).out, "ok      Assets/Main.unity\n1 passed\n");
    run_expecting(1, TEST " --set Red._Color=#0000ff");
    run_expecting(0, "find game | sort | cmp - before");
}
END_TEST

START_TEST(a_material_and_a_prefab_join_the_suite_once_they_have_goldens)
{
    run_expecting(0, TEST " --update && for file in Red.mat Cube.prefab; do xrast test game/Assets/$file "
                          "--golden golden --size 16x16 --update || exit; done");
    run_expecting(0, "sed 's/g: 0/g: 0.2/' game/Assets/Red.mat >edited && mv edited game/Assets/Red.mat");
    const char *text = run_expecting(1, TEST).out;
    assert_contains(
        text,
        "FAILED  Assets/Cube.prefab\n        \"Cube\" pass 0: _Color was #ff0000 and is #ff3300 (Red.mat:8)");
    assert_contains(text, "0 passed, 3 failed");
}
END_TEST

START_TEST(a_stand_in_becomes_a_golden_only_if_its_warning_is_silenced)
{
    put_cube("game/Assets/Main.unity", "22222222222222222222222222222222");
    assert_contains(run_expecting(1, TEST " --update").out,
                    "'game/Assets/Main.json', with \"extends\": \"Main.unity\"");
    put_file("game/Assets/Main.json", "{\"extends\": \"Main.unity\"}");
    run_expecting(1, TEST " --update");
    run_expecting(0, "test ! -e golden");
    put_file("game/Assets/Main.json", "{\"extends\": \"Main.unity\", \"silence\": [\"stand-in-material\"]}");
    assert_contains(run_expecting(0, TEST " --update && " TEST " --strict").out, "1 passed, 1 skipped");
}
END_TEST

const char suite_name[] = "cli/projects";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_checked_fixture(tests, make_project, NULL);
    tcase_add_test(tests, a_search_takes_only_the_projects_own_scenes);
    tcase_add_test(tests, a_material_and_a_prefab_join_the_suite_once_they_have_goldens);
    tcase_add_test(tests, a_stand_in_becomes_a_golden_only_if_its_warning_is_silenced);
}
