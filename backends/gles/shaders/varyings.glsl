/* At most six of the eight that ES 2 promises. */
#if !UNLIT || GROUND
varying vec3 v_position; /* in the frame of the camera; for the ground, in pixels */
#endif
#if HAS_a_color || HAS_a_opacity
varying vec4 v_color;
#endif
#if HAS_a_glow
varying vec3 v_glow;
#endif
#if HAS_a_uv
varying vec4 v_uvs;
#endif
#if HAS_a_normal
varying vec3 v_normal;
#endif
#if HAS_a_tangent
varying vec4 v_tangent;
#endif
