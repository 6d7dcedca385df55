#include "ui/plots/signal_list.h"

#include "ui/session/text.h"
#include "ui/style/theme.h"
#include "ui/style/widgets.h"

#include <QMenu>
#include <QMouseEvent>
#include <QScrollBar>

namespace deltascope::ui {
namespace {

using In = core::PlottedSignal::In;

/// Nothing for a heading.
std::optional<std::size_t> signalOf(const QListWidgetItem* item)
{
    return item && item->data(Qt::UserRole).isValid()
               ? std::optional<std::size_t>(item->data(Qt::UserRole).toULongLong())
               : std::nullopt;
}

QString headingOf(const core::PlottedSignal& signal)
{
    if (signal.in == In::Both)
        return signal.figures->signal->passes ? SignalList::tr("Passing")
                                              : SignalList::tr("Failing");
    return signal.in == In::Test ? SignalList::tr("Only in the test")
                                 : SignalList::tr("Only in the reference");
}

} // namespace

SignalList::SignalList(TracePlot& plot, const TraceController& controller) : m_plot(plot)
{
    named(this, tr("Signals"));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setTextElideMode(Qt::ElideLeft);
    setUniformItemSizes(true);
    setSpacing(2);
    connect(&controller, &TraceController::modelChanged, this, &SignalList::fill);
    connect(&plot, &TracePlot::changed, this, &SignalList::showChoice);
    connect(this, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        m_plot.setShown(signalOf(item).value(), item->checkState() == Qt::Checked);
    });
    connect(this, &QListWidget::itemActivated, this,
            [this](const QListWidgetItem* item) { m_plot.setShown(signalOf(item).value(), true); });
    // One that is not plotted stays so, or a click on its box would tick it twice.
    connect(this, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        if (signalOf(item) && m_plot.model() && item->checkState() == Qt::Checked)
            m_plot.setSignal(*signalOf(item));
    });
}

void SignalList::setFilter(const QString& text)
{
    m_filter = text;
    fill();
}

QSize SignalList::sizeHint() const
{
    return {fontMetrics().horizontalAdvance(tr("Only in the reference")) + 40, 100};
}

void SignalList::fill()
{
    // A simulator may write 100,000 signals; the filter finds the rest.
    constexpr int mostInGroup = 1000;
    const QSignalBlocker quiet(this);
    const int scrolled = verticalScrollBar()->value();
    m_dragged = nullptr;
    clear();
    const core::PlotModel* model = m_plot.model();
    if (!model)
        return;
    const auto addRemark = [this](const QString& text, const QColor& colour) {
        auto* item = new QListWidgetItem(text, this);
        item->setFlags(Qt::NoItemFlags);
        item->setForeground(colour);
    };
    QString heading;
    int inGroup = 0;
    for (const std::size_t number : model->order()) {
        const core::PlottedSignal signal = model->signal(number);
        const QString name = toQt(signal.own.name);
        if (!name.contains(m_filter, Qt::CaseInsensitive))
            continue;
        if (std::exchange(heading, headingOf(signal)) != headingOf(signal)) {
            const bool passes = signal.figures && signal.figures->signal->passes;
            addRemark(heading, verdictColour(passes ? core::Verdict::Pass : core::Verdict::Fail));
            inGroup = 0;
        }
        if (++inGroup == mostInGroup + 1)
            addRemark(tr("and more"), palette().placeholderText().color());
        if (inGroup > mostInGroup)
            continue;
        auto* item = new QListWidgetItem(name, this);
        item->setData(Qt::UserRole, qulonglong{number});
        item->setCheckState(Qt::Unchecked);
        item->setToolTip(plainToolTip(
            signal.figures ? name
                           : tr("%1\nDrag it onto its partner to compare the two.").arg(name)));
    }
    showChoice();
    doItemsLayout();
    verticalScrollBar()->setValue(scrolled);
}

void SignalList::showChoice()
{
    if (!m_plot.model())
        return;
    const QSignalBlocker quiet(this);
    const core::TraceView view = m_plot.view();
    for (int row = 0; row < count(); ++row) {
        const std::optional<std::size_t> signal = signalOf(item(row));
        if (signal)
            item(row)->setCheckState(std::ranges::count(view.shown, *signal) > 0 ? Qt::Checked
                                                                                 : Qt::Unchecked);
        if (signal == view.current && !hasFocus())
            setCurrentRow(row);
    }
}

std::optional<core::NameMap> SignalList::pairOf(const QListWidgetItem* first,
                                                const QListWidgetItem* second) const
{
    if (!signalOf(first) || !signalOf(second) || !m_plot.model())
        return std::nullopt;
    const core::PlottedSignal one =
        m_plot.model()->signal(std::min(*signalOf(first), *signalOf(second)));
    const core::PlottedSignal other =
        m_plot.model()->signal(std::max(*signalOf(first), *signalOf(second)));
    if (one.in != In::Reference || other.in != In::Test)
        return std::nullopt;
    return core::NameMap{one.own.name, other.own.name};
}

void SignalList::mousePressEvent(QMouseEvent* event)
{
    const QListWidgetItem* pressed = itemAt(event->position().toPoint());
    const bool isLone = signalOf(pressed) && !m_plot.model()->signal(*signalOf(pressed)).figures;
    m_dragged = isLone && event->button() == Qt::LeftButton ? pressed : nullptr;
    QListWidget::mousePressEvent(event);
}

void SignalList::mouseMoveEvent(QMouseEvent* event)
{
    if (m_dragged) {
        const QListWidgetItem* target = itemAt(event->position().toPoint());
        viewport()->setCursor(target == m_dragged         ? Qt::ArrowCursor
                              : pairOf(m_dragged, target) ? Qt::DragLinkCursor
                                                          : Qt::ClosedHandCursor);
    }
    // The selection follows the pointer, and so shows where the signal would land.
    QListWidget::mouseMoveEvent(event);
}

void SignalList::mouseReleaseEvent(QMouseEvent* event)
{
    viewport()->unsetCursor();
    const QListWidgetItem* target = itemAt(event->position().toPoint());
    const std::optional<core::NameMap> names = pairOf(std::exchange(m_dragged, nullptr), target);
    const bool wasPlotted = target && target->checkState() == Qt::Checked;
    QListWidget::mouseReleaseEvent(event);
    if (names)
        emit paired(*names);
    else if (event->button() == Qt::LeftButton && signalOf(target) && !wasPlotted)
        m_plot.setSignal(*signalOf(target));
}

void SignalList::contextMenuEvent(QContextMenuEvent* event)
{
    constexpr int mostOffered = 40;
    auto* menu = named(new QMenu(this), tr("Partners"));
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (int row = 0; row < count() && menu->actions().size() < mostOffered; ++row) {
        if (const std::optional<core::NameMap> names = pairOf(currentItem(), item(row)))
            addCommand(*menu, tr("Pair with %1").arg(plainCaption(item(row)->text())), {},
                       [this, names] { emit paired(*names); });
    }
    if (menu->isEmpty())
        delete menu;
    else
        menu->popup(event->globalPos());
}

} // namespace deltascope::ui
