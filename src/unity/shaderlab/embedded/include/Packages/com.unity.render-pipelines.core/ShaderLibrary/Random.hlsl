// Hashes and noise.
#ifndef UNITY_RANDOM_INCLUDED
#define UNITY_RANDOM_INCLUDED

// The mixing steps of Jenkins' one-at-a-time hash.
uint JenkinsHash(uint x)
{
    x *= 1025u;
    x = (x ^ x >> 6) * 9u;
    return (x ^ x >> 11) * 32769u;
}

uint JenkinsHash(uint2 key) { return JenkinsHash(JenkinsHash(key.y) ^ key.x); }
uint JenkinsHash(uint3 key) { return JenkinsHash(JenkinsHash(key.yz) ^ key.x); }
uint JenkinsHash(uint4 key) { return JenkinsHash(JenkinsHash(key.yzw) ^ key.x); }

// The low 23 bits as a fraction.
float ConstructFloat(uint bits) { return (bits & 0x7FFFFF) / 8388608.0; }

float GenerateHashedRandomFloat(uint key) { return ConstructFloat(JenkinsHash(key)); }
float GenerateHashedRandomFloat(uint2 key) { return ConstructFloat(JenkinsHash(key)); }
float GenerateHashedRandomFloat(uint3 key) { return ConstructFloat(JenkinsHash(key)); }
float GenerateHashedRandomFloat(uint4 key) { return ConstructFloat(JenkinsHash(key)); }

// Schechter and Bridson's hash, from 0 to 1.
float Hash(uint key)
{
    key ^= 0xA3C59AC3u;
    for (int i = 0; i < 2; i++) {
        key *= 0x9E3779B9u;
        key ^= key >> 16;
    }
    return (key * 0x9E3779B9u) / 4294967296.0;
}

float2 InitRandom(float2 seed) { return float2(Hash((uint)(seed.x * 4294967295.0)), Hash((uint)(seed.y * 4294967295.0))); }

// Jimenez's noise, which repeats little within any 3x3 block of pixels.
float InterleavedGradientNoise(float2 pixel, int frame)
{
    return frac(52.9829189 * frac(dot(pixel + frame * float2(2.083, 4.867), float2(0.06711056, 0.00583715))));
}

#endif
