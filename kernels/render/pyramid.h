#pragma once

#include "deltascope/kernels/buffer.h"
#include "kernels/render/shrink.h"

#include <vector>

namespace deltascope::kernels::render {

/// An image and its halvings, each made when first asked for. Level 0 is the image itself.
template <class T, Memory M>
class Pyramid {
public:
    Pyramid() = default;
    explicit Pyramid(View<const T, M> base) : m_base(base) {}

    /// Forgets the halvings, but keeps their memory.
    void reset(View<const T, M> base)
    {
        m_base = base;
        m_made = 0;
    }

    [[nodiscard]] Size size() const { return m_base.size(); }

    [[nodiscard]] View<const T, M> level(Context<M>& context, int level)
    {
        if (level == 0 || m_base.empty())
            return m_base;
        if (level > m_made) {
            const View<const T, M> source = this->level(context, level - 1);
            m_levels.resize(std::max<std::size_t>(m_levels.size(), level));
            m_levels[level - 1].reshape(halved(source.size()), source.channels);
            shrink(context, source, m_levels[level - 1].view());
            m_made = level;
        }
        return m_levels[level - 1].view();
    }

private:
    View<const T, M> m_base;
    std::vector<Buffer<T, M>> m_levels;
    int m_made = 0;
};

/// The same for a pair of equal size, whose halvings keep the worst error of each channel.
template <class T, Memory M>
class ErrorPyramid {
public:
    explicit ErrorPyramid(Pair<const T, M> base) : m_base(base) {}

    [[nodiscard]] Pair<const T, M> level(Context<M>& context, int level)
    {
        if (level == 0)
            return m_base;
        if (std::cmp_greater(level, m_levels.size())) {
            const Pair<const T, M> source = this->level(context, level - 1);
            const Size size = halved(source.test.size());
            Level made{Buffer<T, M>(size, source.test.channels),
                       Buffer<T, M>(size, source.test.channels)};
            shrinkErrors(context, source, Pair<T, M>{made.reference.view(), made.test.view()});
            m_levels.push_back(std::move(made));
        }
        return {m_levels[level - 1].reference.view(), m_levels[level - 1].test.view()};
    }

private:
    struct Level {
        Buffer<T, M> reference;
        Buffer<T, M> test;
    };

    Pair<const T, M> m_base;
    std::vector<Level> m_levels;
};

} // namespace deltascope::kernels::render
