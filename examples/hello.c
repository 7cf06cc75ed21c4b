#include <r3d/r3d.h>
#include <stdio.h>

int main(void) {
    r3d_error error = {0};
    r3d_memory_desc target = {.width = 800, .height = 600};
    r3d_mesh *mesh = r3d_load_obj("model.obj", NULL, &error);
    r3d_renderer *renderer = mesh ? r3d_renderer_create(NULL, &error) : NULL;
    r3d_backend *backend = renderer ? r3d_memory_backend(&target, &error) : NULL;
    if (backend) {
        r3d_object object = {.mesh = mesh};
        r3d_scene scene = {.objects = &object, .object_count = 1};
        scene.background = r3d_color_hex(0x566A86);
        r3d_scene_use_studio(&scene);
        scene.camera = r3d_camera_fit(&scene, 800.0 / 600);
        if (r3d_render(renderer, &scene, backend, &error) == R3D_OK)
            r3d_memory_save_png(backend, "model-render.png", &error);
    }
    if (error.code != R3D_OK)
        fprintf(stderr, "%s\n", error.message);
    r3d_backend_destroy(backend);
    r3d_renderer_destroy(renderer);
    r3d_mesh_destroy(mesh);
    return error.code == R3D_OK ? 0 : 1;
}
