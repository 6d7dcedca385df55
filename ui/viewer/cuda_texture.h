#pragma once

#include "deltascope/kernels/buffer.h"
#include "deltascope/kernels/colour_maps.h"

#include <qopengl.h>

struct cudaGraphicsResource;

namespace deltascope::ui {

/// An OpenGL texture that CUDA can write. Every call, the destructor too, needs the texture's GL
/// context to be current, and all but the destructor throw kernels::CudaError.
class CudaTexture {
public:
    /// Whether the current GL context is on the device that computes.
    [[nodiscard]] static bool possible();

    /// The texture is RGBA8, and keeps its size while this lives.
    explicit CudaTexture(GLuint texture);
    ~CudaTexture();
    CudaTexture(const CudaTexture&) = delete;
    CudaTexture& operator=(const CudaTexture&) = delete;

    /// From device to device. The frame's memory is free for reuse on return.
    void fill(kernels::DeviceView<const kernels::Colour> frame);

private:
    kernels::CudaContext m_context;
    cudaGraphicsResource* m_resource = nullptr;
};

} // namespace deltascope::ui
