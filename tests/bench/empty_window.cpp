// The least that a Qt program can take to show a window, for peers.py.

#include <QApplication>
#include <QMainWindow>

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    QMainWindow window;
    window.resize(1360, 820);
    window.show();
    return QApplication::exec();
}
