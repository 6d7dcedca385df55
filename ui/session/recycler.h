#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace deltascope::ui {

/// Lends objects that are costly to make, and takes each back when its last user, on any thread,
/// lets go. Those still lent when the recycler dies are simply destroyed.
template <class T>
class Recycler {
public:
    /// A used object as it was left, or a new one.
    [[nodiscard]] std::shared_ptr<T> take()
    {
        std::unique_ptr<T> object;
        if (const std::scoped_lock lock(m_shelf->mutex); !m_shelf->spare.empty()) {
            object = std::move(m_shelf->spare.back());
            m_shelf->spare.pop_back();
        } else {
            object = std::make_unique<T>();
        }
        return {object.release(), [home = std::weak_ptr(m_shelf)](T* lent) {
                    std::unique_ptr<T> returned(lent);
                    if (const auto shelf = home.lock()) {
                        const std::scoped_lock lock(shelf->mutex);
                        shelf->spare.push_back(std::move(returned));
                    }
                }};
    }

private:
    struct Shelf {
        std::mutex mutex;
        std::vector<std::unique_ptr<T>> spare;
    };

    std::shared_ptr<Shelf> m_shelf = std::make_shared<Shelf>();
};

} // namespace deltascope::ui
