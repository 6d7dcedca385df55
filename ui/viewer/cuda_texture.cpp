#include "ui/viewer/cuda_texture.h"

#include "kernels/cuda/check.h"

#include <cuda_gl_interop.h>

#include <algorithm>

namespace deltascope::ui {

using kernels::cuda::check;

bool CudaTexture::possible()
{
    std::array<int, 16> devices{};
    unsigned count = 0;
    int computing = 0;
    if (cudaGetDevice(&computing) != cudaSuccess ||
        cudaGLGetDevices(&count, devices.data(), devices.size(), cudaGLDeviceListAll) !=
            cudaSuccess) {
        cudaGetLastError();
        return false;
    }
    return std::count(devices.begin(), devices.begin() + count, computing) > 0;
}

CudaTexture::CudaTexture(GLuint texture)
{
    check(cudaGraphicsGLRegisterImage(&m_resource, texture, GL_TEXTURE_2D,
                                      cudaGraphicsRegisterFlagsWriteDiscard),
          "share a texture with OpenGL");
}

CudaTexture::~CudaTexture()
{
    cudaGraphicsUnregisterResource(m_resource);
}

void CudaTexture::fill(kernels::DeviceView<const kernels::Colour> frame)
{
    check(cudaGraphicsMapResources(1, &m_resource, m_context.stream()), "map a texture");
    cudaArray_t array = nullptr;
    cudaError_t copied = cudaGraphicsSubResourceGetMappedArray(&array, m_resource, 0, 0);
    if (copied == cudaSuccess) {
        copied =
            cudaMemcpy2DToArrayAsync(array, 0, 0, frame.data, frame.step, frame.rowBytes(),
                                     frame.height, cudaMemcpyDeviceToDevice, m_context.stream());
    }
    check(cudaGraphicsUnmapResources(1, &m_resource, m_context.stream()), "unmap a texture");
    check(copied, "copy a frame into a texture");
    m_context.synchronize();
}

} // namespace deltascope::ui
