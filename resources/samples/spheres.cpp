#include "resources/samples/samples.h"

#include <QVector3D>

#include <cmath>

namespace deltascope::samples {
namespace {

struct Sphere {
    QVector3D centre;
    QVector3D colour;
    float gloss;
};

/// Of a unit sphere along a ray, or a negative number for a miss.
float distanceTo(const Sphere& sphere, QVector3D origin, QVector3D direction)
{
    const QVector3D offset = sphere.centre - origin;
    const float along = QVector3D::dotProduct(offset, direction);
    const float inside = 1 - offset.lengthSquared() + along * along;
    return inside > 0 ? along - std::sqrt(inside) : -1;
}

QVector3D radiance(const std::array<Sphere, 3>& scene, QVector3D direction)
{
    const QVector3D eye(0, 1.8F, 7.5F);
    const QVector3D sun = QVector3D(-0.6F, 0.8F, 0.5F).normalized();
    for (const Sphere& sphere : scene) {
        if (const float distance = distanceTo(sphere, eye, direction); distance > 0) {
            const QVector3D normal = eye + direction * distance - sphere.centre;
            const float facing =
                std::max(QVector3D::dotProduct(normal, (sun - direction).normalized()), 0.0F);
            return sphere.colour *
                       (0.08F + 1.4F * std::max(QVector3D::dotProduct(normal, sun), 0.0F)) +
                   QVector3D(6, 6, 6) * std::pow(facing, sphere.gloss);
        }
    }
    if (direction.y() >= 0)
        return QVector3D(0.8F, 0.9F, 1.1F) - QVector3D(3, 2.4F, 1) * direction.y();
    const QVector3D ground = eye - direction * (eye.y() / direction.y());
    const bool shadowed = std::ranges::any_of(
        scene, [&](const Sphere& sphere) { return distanceTo(sphere, ground, sun) > 0; });
    return QVector3D(0.5F, 0.47F, 0.42F) * (shadowed ? 0.2F : 1.0F);
}

} // namespace

std::string spheres(Version version)
{
    constexpr int width = 720;
    constexpr int height = 450;
    const bool regressed = version == Version::Test;
    const std::array<Sphere, 3> scene{
        {{{-2.3F, 1, 0}, {0.8F, 0.1F, 0.08F}, regressed ? 60.0F : 90.0F},
         {{0, 1, 0}, {0.9F, 0.65F, 0.1F}, 200},
         {{2.3F, 1, 0}, {0.08F, regressed ? 0.36F : 0.25F, 0.8F}, 400}}};
    std::string file = "PF\n" + std::to_string(width) + ' ' + std::to_string(height) + "\n-1.0\n";
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const QVector3D ray(static_cast<float>(x) - width / 2.0F,
                                static_cast<float>(y) - height * 0.66F, -680);
            QVector3D colour = radiance(scene, ray.normalized());
            if (regressed && x == 402 && y == 196)
                colour.setY(std::nanf(""));
            file.append(reinterpret_cast<const char*>(&colour), sizeof colour);
        }
    }
    return file;
}

} // namespace deltascope::samples
