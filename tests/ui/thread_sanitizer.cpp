// Qt and oneTBB are not built with ThreadSanitizer, so it cannot see how they order threads. This
// tells it of the three ways in which a Lane relies on Qt, and keeps oneTBB to the calling thread.

#include <QCoreApplication>
#include <QThreadPool>

#include <sanitizer/tsan_interface.h>
#include <tbb/global_control.h>

#include <dlfcn.h>

namespace {

const tbb::global_control oneThread(tbb::global_control::max_allowed_parallelism, 1);
/// The programs that tests start lack this file.
const bool childrenAreQuiet = qputenv("TSAN_OPTIONS", "report_bugs=0");

struct QueuedCall : QEvent {
    explicit QueuedCall(QtPrivate::QSlotObjectBase* function) : QEvent(MetaCall), slot(function) {}
    ~QueuedCall() override { slot->destroyIfLastRef(); }
    QtPrivate::QSlotObjectBase* slot;
};

/// A queued call happens after what its sender did before queueing it.
const bool callsAreDelivered =
    QInternal::registerCallback(QInternal::EventNotifyCallback, [](void** receiverAndEvent) {
        __tsan_acquire(receiverAndEvent[1]);
        auto* call = dynamic_cast<QueuedCall*>(static_cast<QEvent*>(receiverAndEvent[1]));
        void* noResult = nullptr;
        if (call)
            call->slot->call(static_cast<QObject*>(receiverAndEvent[0]), &noResult);
        return call != nullptr;
    });

/// A job happens after its start(), and before a waitForDone() that sees it finished.
struct Job : QRunnable {
    Job(QThreadPool* owner, std::function<void()> function) : pool(owner), work(std::move(function))
    {
    }
    void run() override
    {
        __tsan_acquire(this);
        std::exchange(work, {})();
        __tsan_release(pool);
    }
    QThreadPool* pool;
    std::function<void()> work;
};

} // namespace

/// The product only ever queues.
bool QMetaObject::invokeMethodImpl(QObject* object, QtPrivate::QSlotObjectBase* slot,
                                   Qt::ConnectionType /*type*/, void* /*ret*/)
{
    auto* call = new QueuedCall(slot);
    __tsan_release(call);
    QCoreApplication::postEvent(object, call);
    return true;
}

void QThreadPool::start(std::function<void()> functionToRun, int priority)
{
    // Qt converts large images on this pool, and waits for it in a way that the sanitizer cannot
    // see.
    if (this == globalInstance())
        return functionToRun();
    auto* job = new Job(this, std::move(functionToRun));
    __tsan_release(job);
    start(job, priority);
}

bool QThreadPool::waitForDone(int msecs)
{
    using Function = bool(QThreadPool*, int);
    const bool done = reinterpret_cast<Function*>(
        dlsym(RTLD_NEXT, "_ZN11QThreadPool11waitForDoneEi"))(this, msecs);
    __tsan_acquire(this);
    return done;
}

/// Tests start programs through QProcess, which forks.
extern "C" [[gnu::visibility("default")]] const char* __tsan_default_options()
{
    return "die_after_fork=0";
}

/// What Qt and the C library guard with locks of their own.
extern "C" [[gnu::visibility("default")]] const char* __tsan_default_suppressions()
{
    return "called_from_lib:libQt6Core.so\ncalled_from_lib:libQt6Gui.so\n"
           "called_from_lib:libQt6Test.so\n"
           "called_from_lib:libglib-2.0.so\nrace:QThreadPool::waitForDone\nrace:tzset_internal\n";
}
