// Qt and oneTBB are not built with ThreadSanitizer, so it cannot see how they order threads. This
// tells it of the three ways in which a Lane relies on Qt, and keeps oneTBB to the calling thread.

#include <QEvent>
#include <QThreadPool>

#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>
#include <tbb/global_control.h>

namespace {

const tbb::global_control oneThread(tbb::global_control::max_allowed_parallelism, 1);

/// Qt's own definition of a function that this file replaces.
template <class Function>
Function* qtFunction(const char* symbol)
{
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, symbol));
}

/// A queued call happens after what its sender did before queueing it.
const bool receiversAcquire =
    QInternal::registerCallback(QInternal::EventNotifyCallback, [](void** receiverAndEvent) {
        if (static_cast<QEvent*>(receiverAndEvent[1])->type() == QEvent::MetaCall)
            __tsan_acquire(receiverAndEvent[0]);
        return false;
    });

} // namespace

bool QMetaObject::invokeMethodImpl(QObject* object, QtPrivate::QSlotObjectBase* slot,
                                   Qt::ConnectionType type, void* result)
{
    __tsan_release(object);
    return qtFunction<decltype(invokeMethodImpl)>(
        "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14Connection"
        "TypeEPv")(object, slot, type, result);
}

/// A job happens after its start(), and before a waitForDone() that sees it finished.
void QThreadPool::start(std::function<void()> functionToRun, int priority)
{
    // Qt converts large images on this pool, and waits for it in a way that the sanitizer cannot
    // see.
    if (this == globalInstance())
        return functionToRun();
    // Shared, so that the job is destroyed on its own thread and before the release.
    const auto job = std::make_shared<std::function<void()>>(std::move(functionToRun));
    std::function<void()> ordered = [this, job] {
        __tsan_acquire(job.get());
        std::exchange(*job, {})();
        __tsan_release(this);
    };
    __tsan_release(job.get());
    qtFunction<void(QThreadPool*, std::function<void()>, int)>(
        "_ZN11QThreadPool5startESt8functionIFvvEEi")(this, std::move(ordered), priority);
}

bool QThreadPool::waitForDone(int msecs)
{
    const bool done =
        qtFunction<bool(QThreadPool*, int)>("_ZN11QThreadPool11waitForDoneEi")(this, msecs);
    __tsan_acquire(this);
    return done;
}

/// Ignores what Qt allocates and frees by itself, and the wrapper above as Qt hands it over.
extern "C" const char* __tsan_default_suppressions()
{
    return "called_from_lib:libQt6Core.so\ncalled_from_lib:libQt6Gui.so\n"
           "called_from_lib:libglib-2.0.so\nrace_top:thread_sanitizer.cpp\n";
}
