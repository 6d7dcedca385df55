#include "deltascope/kernels/norms.h"
#include "tests/support/backend.h"
#include "tests/support/oracle.h"
#include "tests/support/problem.h"

#include <QTest>

#include <oneapi/tbb/global_control.h>

using namespace deltascope;
using namespace deltascope::kernels;
using namespace deltascope::testing;

namespace {

/// What must be the same bits on every back end.
Answer exactPart(const Figures& figures)
{
    Answer numbers{static_cast<Number>(figures.compared), static_cast<Number>(figures.differing)};
    for (const ChannelFigures& channel : figures.channels)
        numbers.insert(numbers.end(), {channel.maxError, static_cast<Number>(channel.at.x),
                                       static_cast<Number>(channel.at.y), channel.maxReference});
    return numbers;
}

Answer sums(const Figures& figures)
{
    Answer numbers;
    for (const ChannelFigures& channel : figures.channels)
        numbers.insert(numbers.end(), {channel.sumErrors, channel.sumSquaredErrors});
    return numbers;
}

/// The record of each tile in row order, and then the total.
using Records = std::vector<Figures>;

/// Calls function(reference, test, mask) with typed views of a problem.
template <Memory M, class Function>
void withViews(Context<M>& context, Problem& problem, Function function)
{
    const Arguments arguments = problem.arguments(context);
    const int channels = problem.variant.layout.channels;
    problem.variant.visit([&]<class T>(std::type_identity<T>) {
        if constexpr (ImageSample<T>)
            function(arguments.second.view<const T, M>(problem.size, channels),
                     arguments.first.view<const T, M>(problem.size, channels),
                     arguments.mask.view<const std::uint8_t, M>(problem.size, 1));
    });
}

Records expectedRecords(Problem& problem, ChannelSet interest)
{
    const auto [width, height] = problem.size;
    std::vector<Rect> areas;
    for (Index y = 0; y < height; y += tileSize.height) {
        for (Index x = 0; x < width; x += tileSize.width)
            areas.push_back(
                {x, y, std::min(tileSize.width, width - x), std::min(tileSize.height, height - y)});
    }
    areas.push_back({0, 0, width, height});
    Records records;
    CpuContext host;
    withViews(host, problem, [&](auto reference, auto test, auto mask) {
        for (const Rect area : areas)
            records.push_back(oracle::compare(reference, test, mask, interest, area));
    });
    return records;
}

template <Memory M>
Records actualRecords(Context<M>& context, Problem& problem, ChannelSet interest)
{
    TileFigures<M> tiles;
    Figures total;
    withViews(context, problem, [&](auto reference, auto test, auto mask) {
        total = compare(context, reference, test, tiles, interest, mask);
    });
    HostBuffer<Figures> fetched(tiles.size());
    copy(context, tiles.view(), fetched.view());
    Records records(fetched.view().data, fetched.view().data + fetched.size().area());
    records.push_back(total);
    return records;
}

} // namespace

class CompareTest : public QObject {
    Q_OBJECT

    Random m_random;

    static void addTypeRows()
    {
        QTest::addColumn<int>("row");
        for (int row = 0; row < std::ssize(furtherVariants()); ++row) {
            const Variant& variant = furtherVariants()[row];
            if (variant.isNorm() &&
                !std::holds_alternative<std::type_identity<std::int8_t>>(variant.type))
                QTest::newRow(variant.name.substr(variant.name.find(' ') + 1).c_str()) << row;
        }
    }

    Problem randomProblem(Size size, Margins::Style style, Content content, bool masked)
    {
        QFETCH(int, row);
        Variant variant = furtherVariants()[row];
        variant.kind = masked ? Kind::MaskedNorm : Kind::Norm;
        Problem problem(variant, size, style, m_random);
        problem.randomize(content, m_random);
        return problem;
    }

    static void verifyRecords(Problem problem, ChannelSet interest)
    {
        const Records expected = expectedRecords(problem, interest);
        const double sumTolerance = problem.variant.sampleBytes() <= 2 ? 0 : 1e-11;
        forEachBackend([&](auto& context) {
            const Records actual = actualRecords(context, problem, interest);
            QCOMPARE(actual.size(), expected.size());
            for (std::size_t i = 0; i < actual.size(); ++i) {
                const std::string fault =
                    mismatch(exactPart(actual[i]), exactPart(expected[i])) +
                    mismatch(sums(actual[i]), sums(expected[i]), sumTolerance);
                QVERIFY2(fault.empty(), qPrintable(QString("%1x%2, record %3: %4")
                                                       .arg(problem.size.width)
                                                       .arg(problem.size.height)
                                                       .arg(i)
                                                       .arg(fault.c_str())));
            }
        });
    }

private slots:
    void initTestCase()
    {
        if (const std::string reason = whyNoDevice(); !reason.empty())
            QSKIP(reason.c_str());
    }

    void init() { m_random.seed(qHash(QByteArray(QTest::currentDataTag()), 0)); }

    void matchesTheOracleInEveryTile_data() { addTypeRows(); }
    void matchesTheOracleInEveryTile()
    {
        using enum Margins::Style;
        for (const Size size : {Size{1, 1},
                                {3, 70},
                                {17, 5},
                                {255, 31},
                                {256, 32},
                                {257, 33},
                                {528, 35},
                                {8200, 2}}) {
            for (const Margins::Style style : {None, Aligned, Odd}) {
                for (const Content content : contents) {
                    const ChannelSet interest =
                        m_random() % 3 == 0 ? ChannelSet(m_random()) : allChannels;
                    verifyRecords(randomProblem(size, style, content, m_random() % 2 == 0),
                                  interest);
                }
            }
        }
    }

    /// Few enough calls to run under a slow checker such as racecheck.
    void matchesTheOracleOnOddSizes_data() { addTypeRows(); }
    void matchesTheOracleOnOddSizes()
    {
        verifyRecords(randomProblem({301, 37}, Margins::Style::Odd, Content::Wide, true),
                      allChannels);
        verifyRecords(randomProblem({301, 37}, Margins::Style::None, Content::Close, false),
                      allChannels);
    }

    void foldsManyTiles_data() { addTypeRows(); }
    void foldsManyTiles()
    {
        verifyRecords(randomProblem({5, 40001}, Margins::Style::Aligned, Content::Small, false),
                      allChannels);
    }

    void agreesWithThePrimitives_data() { addTypeRows(); }
    void agreesWithThePrimitives()
    {
        Problem problem = randomProblem({700, 90}, Margins::Style::Odd, Content::Wide, true);
        forEachBackend([&]<Memory M>(Context<M>& context) {
            withViews(context, problem, [&](auto reference, auto test, auto mask) {
                TileFigures<M> tiles;
                const Figures masked = compare(context, reference, test, tiles, allChannels, mask);
                const auto norms = normRelInf(context, reference, test, mask);
                const Figures whole = compare(context, reference, test, tiles);
                double largest = 0;
                for (int c = 0; c < maxChannels; ++c) {
                    const RelativeError norm{masked.channels[c].maxError,
                                             masked.channels[c].maxReference};
                    QVERIFY(norms[c] == norm);
                    largest = std::max(largest, whole.channels[c].maxError);
                }
                QVERIFY(maximumError(context, reference, test) == largest);
            });
        });
    }

    void sumsDoNotDependOnTheThreadCount()
    {
        Problem problem({"", Kind::Norm, std::type_identity<float>{}, {3}}, {900, 300},
                        Margins::Style::None, m_random);
        problem.randomize(Content::Wide, m_random);
        forEachBackend([&](auto& context) {
            const Figures many = actualRecords(context, problem, allChannels).back();
            const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
            QVERIFY(sums(actualRecords(context, problem, allChannels).back()) == sums(many));
        });
    }

    void holdsTheLargestErrorsOfAWholeTile()
    {
        Problem problem({"", Kind::Norm, std::type_identity<std::int16_t>{}, {1}}, tileSize,
                        Margins::Style::None, m_random);
        problem.store(problem.first, Answer(tileSize.area(), 32767));
        problem.store(problem.second, Answer(tileSize.area(), -32768));
        verifyRecords(problem, allChannels);
    }

    void takesEmptyImagesAndRefusesUnlikeOnes()
    {
        forEachBackend([]<Memory M>(Context<M>& context) {
            const Buffer<std::uint8_t, M> image({8, 4});
            const auto part = image.view().region({0, 0, 7, 4});
            const auto none = image.view().region({0, 0, 0, 4});
            TileFigures<M> tiles;
            QCOMPARE(compare(context, none, none, tiles).compared, 0);
            QVERIFY_THROWS_EXCEPTION(ShapeError,
                                     std::ignore = compare(context, image.view(), part, tiles));
            QVERIFY_THROWS_EXCEPTION(ShapeError, std::ignore = compare(context, part, part, tiles,
                                                                       allChannels, image.view()));
        });
    }
};

QTEST_APPLESS_MAIN(CompareTest)
#include "compare_test.moc"
