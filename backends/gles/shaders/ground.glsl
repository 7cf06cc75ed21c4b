/* The contact shadow, as in lib/shade/ground.c. */
#if GROUND
uniform vec4 u_ground[4];
#define GROUND_STRENGTH u_ground[0].w
#define GROUND_SIZE u_ground[3].xy
#define PICTURE_SIZE u_ground[3].zw

float ground_opacity() {
    vec3 pixel = vec3(v_position.xy, 1.0);
    vec3 at = vec3(dot(u_ground[0].xyz, pixel), dot(u_ground[1].xyz, pixel), dot(u_ground[2].xyz, pixel));
    vec2 bytes = texture2D(u_textures[0], ((at.z > 0.0 ? at.xy / at.z : vec2(0.0)) + 0.5) / GROUND_SIZE).rg;
    float opacity = (bytes.g * 256.0 + bytes.r) / 257.0;
    vec2 inward = (PICTURE_SIZE / 2.0 - 2.0 - abs(pixel.xy - PICTURE_SIZE / 2.0)) * vec2(1.0, 2.0);
    inward /= min(PICTURE_SIZE.x, PICTURE_SIZE.y) * mix(0.28, 0.07, ramp(1.4 * opacity));
    return opacity * GROUND_STRENGTH * ramp(inward.x) * ramp(inward.y);
}
#endif
