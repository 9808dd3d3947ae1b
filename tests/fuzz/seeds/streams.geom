#version 460
layout(triangles, invocations = 2) in;
layout(points, max_vertices = 6) out;
struct Wide { float f; double d[2]; };
layout(location = 0, xfb_buffer = 0, xfb_offset = 0, stream = 0) out Wide wide;
layout(location = 4, xfb_buffer = 1, xfb_offset = 4, stream = 1) out uint number;

void main() {
    for (int n = gl_InvocationID; n < 3; n++) {
        gl_Position = gl_in[n].gl_Position;
        wide = Wide(gl_Position.x, double[](gl_Position.y, n));
        EmitStreamVertex(0);
        number = gl_PrimitiveIDIn;
        EmitStreamVertex(1);
        EndStreamPrimitive(1);
    }
}
