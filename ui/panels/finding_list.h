#pragma once

#include "ui/panels/row_list.h"
#include "ui/session/outcome.h"

namespace deltascope::ui {

/// The places that are worth a look, each with the colour of its mark on the picture.
class FindingList final : public RowList {
    Q_OBJECT

public:
    FindingList();

    void setFindings(std::vector<Finding> findings);

signals:
    void picked(const Finding& finding);

private:
    void pick(int row) override { emit picked(Finding(m_findings.at(row))); }

    std::vector<Finding> m_findings;
};

} // namespace deltascope::ui
