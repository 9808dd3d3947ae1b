struct Light {
    float2 at;
    float power;
};
float falloff(Light light, float2 place) {
    float2 way = light.at - place;
    return light.power / dot(way, way);
}
float4 main([[vk::location(0)]] float2 place : TEXCOORD0) : SV_Target {
    Light light = {float2(0.5, 3.5), 26};
    float sum = 0;
    for (int i = 0; i < 2; i++)
        sum += falloff(light, place);
    float slope = ddy(place.y * 3);
    return float4(sum, slope, 0, 1);
}
